// Calls that wait for the disk, for many files at once. Each throws
// std::filesystem::filesystem_error.
#pragma once

#include <filesystem>
#include <vector>

namespace berth {

// Returns once a file's content, or the names in a folder, are on the disk.
void sync_paths(const std::vector<std::filesystem::path>& paths);

// A folder and all that it holds. No link is followed.
void sync_tree(const std::filesystem::path& folder);

// As remove_all. A file system that discards freed blocks waits for the disk at each synced file.
void remove_tree(const std::filesystem::path& folder);

}  // namespace berth
