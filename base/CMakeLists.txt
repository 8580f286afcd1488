find_package(ICU REQUIRED COMPONENTS uc)
find_package(TBB REQUIRED)

berth_layer(base PRIVATE Boost::headers fmt::fmt TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(berth_base SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})

set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS BERTH_VERSION="${PROJECT_VERSION}")
set_source_files_properties(text.cpp PROPERTIES COMPILE_OPTIONS -Wno-conversion) # for ICU's macro
if(BERTH_SANITIZE STREQUAL "thread")
  set_source_files_properties(threads.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS BERTH_TELL_THREAD_SANITIZER)
endif()
