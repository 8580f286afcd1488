# The project that scripts/gpu-check builds: scoring alone, with no library but CUDA's.
cmake_minimum_required(VERSION 3.25)
project(berth_gpu_check LANGUAGES CXX)

# berth's own CMake files take this for the root of the repository.
cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
set(root ${PROJECT_SOURCE_DIR})

include(${root}/cmake/Compiler.cmake)
include(${root}/cmake/Cuda.cmake)
include(${root}/cmake/Layer.cmake)
set(BERTH_UNITY ON)
find_package(Threads REQUIRED)

# The part of sim/ that placement policies need, which is free of Boost and fmt.
set(model sim/cluster/job_classes sim/model/feasibility sim/model/fleet sim/model/workload
  sim/scoring/cpu_scorer)
list(TRANSFORM model REPLACE .+ ${root}/\\0.cpp)
file(GLOB policies CONFIGURE_DEPENDS ${root}/policies/placement/*.cpp)

add_library(berth_policies STATIC ${model} ${policies} ${root}/policies/backends/scalar.cpp simd.cpp)
berth_unity(berth_policies)
target_include_directories(berth_policies PUBLIC ${root})
set_source_files_properties(simd.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
set_source_files_properties(${root}/policies/backends/scalar.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

add_subdirectory(${root}/cuda cuda)
include(../Support.cmake)

add_executable(gpu_check main.cpp rates.cpp)
target_link_libraries(gpu_check PRIVATE berth_cuda_support Threads::Threads)

# The linker drops the engine's functions in those files, and with them their need for the rest of it.
set_source_files_properties(${model} PROPERTIES COMPILE_OPTIONS -ffunction-sections)
target_link_options(gpu_check PRIVATE LINKER:--gc-sections)
