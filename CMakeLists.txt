cmake_minimum_required(VERSION 3.25)
project(berth VERSION 0.1.0 DESCRIPTION "A simulator of GPU-cluster scheduling" LANGUAGES CXX)

option(BERTH_TESTS "Build the tests and the benchmarks" OFF)
option(BERTH_MPI "Build the module that `mpirun berth sweep` loads, if MPI is found" ON)
set(BERTH_SANITIZE OFF CACHE STRING "ON for ASan and UBSan, `fuzzer` for these and libFuzzer, or `thread` for TSan")

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)
include(cmake/Embed.cmake)
include(cmake/Layer.cmake)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  # fmt/core.h, which is light in Debian's version, has fmt::format only on request in later ones.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(Threads REQUIRED)

# Bottom layer first: each includes only what stands before it here.
add_subdirectory(include)
add_subdirectory(sim)
add_subdirectory(policies)
add_subdirectory(cuda)
add_subdirectory(workloads)
add_subdirectory(analysis)
add_subdirectory(report)
add_subdirectory(experiments)
add_subdirectory(cli)
add_subdirectory(mpi)

include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(BERTH_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT BERTH_SANITIZE)
    add_subdirectory(bench)
  endif()
endif()
