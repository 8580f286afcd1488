find_package(TBB REQUIRED)

berth_layer(base PRIVATE Boost::headers fmt::fmt TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})

set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS BERTH_VERSION="${PROJECT_VERSION}")
if(BERTH_SANITIZE STREQUAL "thread")
  set_source_files_properties(threads.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS BERTH_TELL_THREAD_SANITIZER)
endif()
