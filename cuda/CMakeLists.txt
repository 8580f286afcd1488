berth_layer(cuda PUBLIC berth_policies)

if(BERTH_HAS_CUDA)
  # One PTX serves all architectures, so the slow half of nvcc runs once. Code for sm_80 also runs
  # on sm_86 to sm_89, and the driver compiles the PTX for GPUs after sm_90.
  set(architectures "-gencode=arch=compute_75,code=[sm_75,sm_80,sm_90,compute_75]")
  # These round as the CPU does.
  set(arithmetic --fmad=false --ftz=false --prec-div=true --prec-sqrt=true)

  add_library(berth_kernels STATIC launch.cu)
  target_include_directories(berth_kernels PRIVATE ${PROJECT_SOURCE_DIR})
  # This replaces the options of the C++ compiler. The PTX stays plain text, for a test to read.
  set_property(TARGET berth_kernels PROPERTY COMPILE_OPTIONS
    --expt-relaxed-constexpr ${architectures} ${arithmetic} --no-compress -Xcompiler=-ffp-contract=off)
  set_target_properties(berth_kernels PROPERTIES CUDA_STANDARD 20 CUDA_ARCHITECTURES OFF CUDA_RUNTIME_LIBRARY Static
    POSITION_INDEPENDENT_CODE ON)

  target_link_libraries(berth_cuda PRIVATE berth_kernels)
  target_include_directories(berth_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  set_source_files_properties(gpu.cpp PROPERTIES COMPILE_DEFINITIONS BERTH_HAS_CUDA)
endif()
