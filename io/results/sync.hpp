// Waits until what was written is on the disk. Each call throws std::filesystem::filesystem_error.
#pragma once

#include <filesystem>
#include <vector>

namespace berth {

// Of a file its content, and of a folder the names in it.
void sync_paths(const std::vector<std::filesystem::path>& paths);

// A folder and all that it holds. No link is followed.
void sync_tree(const std::filesystem::path& folder);

}  // namespace berth
