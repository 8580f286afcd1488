// The folder of an earlier run, as input.
#pragma once

#include <filesystem>

namespace berth {

class Summary;

bool is_run_folder(const std::filesystem::path& path);

// Throws InputError unless it is the folder of a run, in a format that this version can read.
void check_run_folder(const std::filesystem::path& folder);

// Whether the folder's summary.json has a key whose value is not that in `summary`. Keys that only
// `summary` has do not count, since later versions add some.
bool contradicts_stored(const Summary& summary, const std::filesystem::path& folder);

}  // namespace berth
