# Looks for nvcc, and sets BERTH_HAS_CUDA.
option(BERTH_CUDA "Build the CUDA back end if a toolkit is found" ON)

set(BERTH_HAS_CUDA OFF)
if(BERTH_CUDA AND NOT BERTH_SANITIZE)
  if(NOT DEFINED ENV{CUDA_PATH})
    set(ENV{CUDA_PATH} /usr/local/cuda)
  endif()
  # check_language() would remember a failure, and so miss a toolkit that is installed later.
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    # C++20 came with version 12.
    if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
      set(BERTH_HAS_CUDA ON)
      # CMake 3.25.1 does not know this flag yet.
      set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
      set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
      set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
    endif()
  endif()
  if(NOT BERTH_HAS_CUDA)
    message(STATUS "Found no working nvcc of version 12 or later: building without the CUDA back end")
  endif()
endif()
