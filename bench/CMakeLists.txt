find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# With the allocator that the program has.
add_executable(berth_bench ${sources} ${PROJECT_SOURCE_DIR}/cli/large_pages.cpp ../tests/support/files.cpp)
target_link_libraries(berth_bench PRIVATE berth_experiments berth_naive benchmark::benchmark fmt::fmt GTest::gtest)
berth_unity(berth_bench)
