find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)

# yaml-cpp's target gained its namespace in version 0.8.
set(yaml_cpp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

berth_layer(experiments
  PUBLIC berth_analysis berth_cuda berth_policies berth_report
  PRIVATE berth_plugin fmt::fmt nlohmann_json::nlohmann_json TBB::tbb Threads::Threads ${yaml_cpp})

# Clp is loaded on first use, so only its header is needed here.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CLP REQUIRED clp)
target_include_directories(berth_experiments SYSTEM PRIVATE ${CLP_INCLUDE_DIRS})

file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
berth_embed(berth_experiments NAME scenarios FILES ${scenarios})
berth_embed(berth_experiments NAME published FILES ../configs/data/atc23_streams.csv ../configs/data/atc23_published.csv)

set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS BERTH_VERSION="${PROJECT_VERSION}")
if(BERTH_SANITIZE STREQUAL "thread")
  set_source_files_properties(sweep/threads.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS BERTH_TELL_THREAD_SANITIZER)
endif()
