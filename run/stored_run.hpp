// The folder of an earlier run, as input.
#pragma once

#include <filesystem>

namespace berth {

bool is_run_folder(const std::filesystem::path& path);

// Throws InputError unless it is the folder of a run, in a format that this version can read.
void check_run_folder(const std::filesystem::path& folder);

}  // namespace berth
