berth_layer(experiments PUBLIC berth_run PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
berth_cold(berth_experiments experiments studies sweep)

# Clp is loaded on first use, so only its header is needed here.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CLP REQUIRED clp)
target_include_directories(berth_experiments SYSTEM PRIVATE ${CLP_INCLUDE_DIRS})
