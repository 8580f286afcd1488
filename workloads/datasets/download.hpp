// Brings one file of a dataset to the disk, whole or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "workloads/datasets/fetch.hpp"

namespace berth {

// Why the content at `path` cannot be `file`, in words that follow "it", or nothing.
std::optional<std::string> fault_of(const std::filesystem::path& path, const DatasetFile& file);

// The caller must hold the folder's lock. Throws std::runtime_error.
void download(const DatasetFile& file, const std::filesystem::path& folder,
              const FetchOptions& options);

}  // namespace berth
