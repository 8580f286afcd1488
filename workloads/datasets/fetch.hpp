// Downloading a public trace.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/datasets/datasets.hpp"

namespace berth {

struct FetchProgress {
  std::string_view file;
  std::int64_t done;  // bytes, with those of an earlier try; falls back to 0 on a fresh start
  std::optional<std::int64_t> total;
};

struct FetchOptions {
  std::optional<std::filesystem::path> folder{};  // for the files themselves, in place of the cache
  std::optional<std::string> mirror{};            // $BERTH_MIRROR if absent
  bool all = false;                               // the optional files too

  // Called for each block that arrives. If it throws, the fetch stops and can be resumed.
  std::function<void(const FetchProgress&)> progress{};

  std::chrono::seconds stall_limit{60};
  std::chrono::milliseconds retry_pause{500};  // doubles while tries bring nothing new
};

struct FetchedFile {
  std::string name;
  std::int64_t bytes;
  bool was_cached;
  bool verified;  // false if no checksum is known
};

struct Fetched {
  std::filesystem::path trace{};
  std::filesystem::path folder{};
  std::vector<FetchedFile> files{};
  std::vector<std::string> warnings{};
};

// Verifies the files that are there and downloads the others. Throws InputError for what the user
// has to put right, such as a dataset that must be got by hand, and std::runtime_error for a
// failure of the network, the server or the disk.
Fetched fetch(const Dataset& dataset, const FetchOptions& options);

}  // namespace berth
