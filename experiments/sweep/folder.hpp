// A sweep's folder. Unlike a run's it is kept between attempts, and shards may share it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/results/file_lock.hpp"

namespace berth::sweep {

// Whether a sweep has been started in `folder`.
bool is_sweep_folder(const std::filesystem::path& folder);

// Paths within the folder, each with its content.
using Files = std::vector<std::pair<std::string, std::string>>;

class SweepFolder {
 public:
  // Throws InputError unless `target` is absent, empty or an earlier result. Writes nothing yet.
  explicit SweepFolder(std::filesystem::path target);

  // Throws InputError if one of `inputs` is part of the earlier result.
  void spare(std::span<const std::filesystem::path> inputs) const;

  // Makes the folder, and waits until no other process needs it alone. Shards share it.
  void open(FileLock::Mode mode, const std::function<void()>& before_waiting);

  // Replaces the earlier result in one step, and touches nothing else.
  void commit(const Files& files) const;

 private:
  std::filesystem::path target_;
  std::optional<FileLock> lock_;
};

}  // namespace berth::sweep
