find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(berth_test_support STATIC ${support_sources})
target_include_directories(berth_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(berth_test_support PUBLIC berth_sim GTest::gmock GTest::gtest fmt::fmt)
# Test code compiles twice as fast unoptimised; what it tests stays optimised.
target_compile_options(berth_test_support PUBLIC -O0)
berth_unity(berth_test_support)

# berth_tests(FOLDER libs...) makes FOLDER_tests from the files in tests/FOLDER.
function(berth_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE berth_test_support GTest::gtest_main ${ARGN})
  berth_unity(${folder}_tests)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# Fully optimised, since it is also the baseline of the benchmarks.
file(GLOB naive_sources CONFIGURE_DEPENDS naive/*.cpp)
add_library(berth_naive STATIC ${naive_sources})
target_link_libraries(berth_naive PUBLIC berth_policies)

include(cuda/Support.cmake)
berth_tests(cuda berth_cuda_support)
if(BERTH_HAS_CUDA)
  add_test(NAME Kernels.CompileToExactArithmetic
    COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:berth_kernels> -P ${CMAKE_CURRENT_SOURCE_DIR}/cuda/ptx.cmake)
endif()

berth_tests(sim berth_cuda_support berth_policies berth_naive rapidcheck)

berth_tests(report berth_report)
find_package(LibArchive REQUIRED)
berth_tests(io berth_io LibArchive::LibArchive)
berth_tests(workloads berth_workloads LibArchive::LibArchive)
target_sources(workloads_tests PRIVATE io/archives.cpp)

berth_tests(policies berth_policies)
berth_tests(analysis berth_analysis berth_policies)

berth_tests(scenario berth_scenario)
target_compile_definitions(scenario_tests PRIVATE BERTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

berth_tests(experiments berth_report)
target_compile_definitions(experiments_tests PRIVATE BERTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# entry.cpp is in the tests too, so that every build keeps it compiling.
berth_tests(fuzz berth_report)
target_compile_definitions(fuzz_tests PRIVATE BERTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(BERTH_SANITIZE STREQUAL "fuzzer")
  add_executable(berth_fuzz fuzz/entry.cpp fuzz/targets.cpp)
  target_link_libraries(berth_fuzz PRIVATE berth_report berth_test_support -fsanitize=fuzzer)
endif()

find_package(nlohmann_json REQUIRED)
berth_tests(cli berth::berth nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE BERTH_PROGRAM="$<TARGET_FILE:berth>")
add_dependencies(cli_tests berth example_plugin hostile_plugin released_plugin)

add_library(example_plugin MODULE ../examples/plugin/example.cpp)
add_library(hostile_plugin MODULE plugins/hostile.cpp)
target_link_libraries(example_plugin PRIVATE berth_plugin)
target_link_libraries(hostile_plugin PRIVATE berth_plugin)
add_library(released_plugin MODULE stored/format-1/plugin/example.cpp)
target_include_directories(released_plugin PRIVATE stored/format-1/plugin)
foreach(plugin IN ITEMS example hostile released)
  string(TOUPPER ${plugin} name)
  target_compile_definitions(cli_tests PRIVATE BERTH_${name}_PLUGIN="$<TARGET_FILE:${plugin}_plugin>")
endforeach()
add_test(NAME Plugins.TheExampleBuildsAgainstAnInstalledBerth
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DEXAMPLE=plugin
          -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/out_of_tree -P ${CMAKE_CURRENT_SOURCE_DIR}/plugins/out_of_tree.cmake)
set_tests_properties(Plugins.TheExampleBuildsAgainstAnInstalledBerth PROPERTIES RESOURCE_LOCK install)

add_executable(example_library ../examples/library/example.cpp)
target_link_libraries(example_library PRIVATE berth::berth)
# A sanitised library can be loaded only by a sanitised program.
if(NOT BERTH_SANITIZE)
  add_test(NAME Library.TheExampleBuildsAgainstAnInstalledBerth
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DEXAMPLE=library
            -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/library_out_of_tree
            -P ${CMAKE_CURRENT_SOURCE_DIR}/plugins/out_of_tree.cmake)
  set_tests_properties(Library.TheExampleBuildsAgainstAnInstalledBerth PROPERTIES RESOURCE_LOCK install
    PASS_REGULAR_EXPRESSION "week 3: [1-9][0-9]* running.* waited longest: [1-9]")
endif()

if(TARGET berth_mpi AND MPIEXEC_EXECUTABLE)
  set(mpirun ${MPIEXEC_EXECUTABLE})
endif()
set_source_files_properties(cli/sweep_cluster_test.cpp PROPERTIES COMPILE_DEFINITIONS BERTH_MPIRUN="${mpirun}")

# These cap memory and trace system calls, which the sanitizers cannot bear.
if(NOT BERTH_SANITIZE)
  add_subdirectory(system)
endif()
