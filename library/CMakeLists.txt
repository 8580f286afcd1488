# libberth holds the layers up to run/, and shows only what include/berth/simulator.hpp declares.
add_library(berth_library SHARED simulator.cpp)
add_library(berth::berth ALIAS berth_library)
target_sources(berth_library PUBLIC FILE_SET HEADERS BASE_DIRS ../include FILES ../include/berth/simulator.hpp)
target_compile_features(berth_library PUBLIC cxx_std_20)
target_link_libraries(berth_library PRIVATE berth_run fmt::fmt)
target_link_options(berth_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(berth_library PROPERTIES OUTPUT_NAME berth EXPORT_NAME berth
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
berth_cold(berth_library)

# What builds the program must leave a build that can be installed.
add_dependencies(berth berth_library)
