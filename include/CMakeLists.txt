add_library(berth_plugin INTERFACE)
target_sources(berth_plugin INTERFACE FILE_SET HEADERS FILES berth/plugin.hpp)
target_compile_features(berth_plugin INTERFACE cxx_std_20)
set_target_properties(berth_plugin PROPERTIES EXPORT_NAME plugin)
