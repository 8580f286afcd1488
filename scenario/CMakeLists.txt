find_package(yaml-cpp REQUIRED)

# yaml-cpp's target gained its namespace in version 0.8.
set(yaml_cpp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

berth_layer(scenario PUBLIC berth_analysis berth_policies PRIVATE berth_plugin fmt::fmt ${yaml_cpp})
berth_cold(berth_scenario)

file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
berth_embed(berth_scenario NAME scenarios FILES ${scenarios})
