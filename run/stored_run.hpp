// The folder of an earlier run, as input.
#pragma once

#include <cstdint>
#include <filesystem>

namespace berth {

class Summary;

bool is_run_folder(const std::filesystem::path& path);

// Throws InputError unless it is the folder of a run, in a format that this version can read.
void check_run_folder(const std::filesystem::path& folder);

// The format that its summary.json states, or the present one if that is gone or damaged.
std::int64_t stored_format(const std::filesystem::path& folder);

// Whether the folder's summary.json has a key whose value is not that in `summary`. Keys that only
// `summary` has do not count, since later versions add some. Nor do those of an earlier format
// whose definitions have changed.
bool contradicts_stored(const Summary& summary, const std::filesystem::path& folder);

}  // namespace berth
