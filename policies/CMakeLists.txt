find_package(hwy REQUIRED)

berth_layer(policies PUBLIC berth_sim PRIVATE berth_plugin fmt::fmt hwy::hwy)

# The compiler turns a choice between floats into a vector select only if neither side can trap.
set_source_files_properties(backends/simd.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
set_source_files_properties(backends/scalar.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
