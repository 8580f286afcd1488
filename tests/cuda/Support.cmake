# The emulated GPU and the agreement test, shared by the tests and by scripts/gpu-check.
file(GLOB cuda_support_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/support/*.cpp)
add_library(berth_cuda_support STATIC ${cuda_support_sources})
target_link_libraries(berth_cuda_support PUBLIC berth_cuda)

# The formulas read their tables and a node's devices through std::span, which this makes checked.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/support/emulated_gpu.cpp
  PROPERTIES COMPILE_DEFINITIONS _GLIBCXX_ASSERTIONS COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
