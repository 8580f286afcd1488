# libcurl is loaded on first use, so only its headers are needed here.
find_package(CURL REQUIRED)

berth_layer(workloads PUBLIC berth_io berth_sim PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(berth_workloads SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
berth_hot(berth_workloads)
berth_cold(berth_workloads datasets)
