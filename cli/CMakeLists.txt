find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(berth ${sources})
target_link_libraries(berth PRIVATE berth_report CLI11::CLI11 fmt::fmt)
set_target_properties(berth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
berth_unity(berth)
berth_cold(berth)
berth_embed(berth NAME shell_scripts FILES completion.bash)

# Parsing arguments takes no time, and optimising CLI11 takes a lot.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
# Every allocation of a run comes through here.
set_source_files_properties(large_pages.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
