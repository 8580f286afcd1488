// A sweep's folder. Unlike a run's it is kept between attempts, and shards may share it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "experiments/sweep/record.hpp"
#include "experiments/sweep/shard.hpp"
#include "io/results/file_lock.hpp"
#include "io/results/output_file.hpp"

namespace berth::sweep {

// Whether a sweep has been started in `folder`.
bool is_sweep_folder(const std::filesystem::path& folder);

// Paths within the folder, each with its content.
using Files = std::vector<std::pair<std::string, std::string>>;

class SweepFolder {
 public:
  // Throws InputError unless `target` is absent, empty or an earlier sweep. Writes nothing yet.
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

// Finished runs on disk. Each process appends to a file of its own, a line with a checksum for each
// run, so a process that dies or runs out of room spoils no more than its own last line.
class Journal {
 public:
  // `results` is the sweep's folder, and `sweep` a hash of all its runs. Writes nothing yet.
  Journal(std::filesystem::path results, std::string sweep, const Shard& shard)
      : results_(std::move(results)), sweep_(std::move(sweep)), shard_(shard) {}

  // Makes the file, which names the shard. The first append does so otherwise.
  void open();
  // Throws std::system_error. For one thread at a time.
  void append(const Record& record);
  // Syncs the file. Some file systems report a full disk only now.
  void close();

 private:
  std::filesystem::path results_;
  std::string sweep_;
  Shard shard_;
  std::filesystem::path path_;
  std::optional<OutputFile> file_;
  std::map<const std::string*, std::size_t> key_lists_;  // those written, with their numbers
};

// Passes on every whole record that this build of berth has written under `results`, with the shard
// that ran it, the oldest first. Returns whether other builds have left records there.
bool read_journals(const std::filesystem::path& results,
                   const std::function<void(Record&&, const Shard&)>& take);

// The last of several shards that began there on the sweep with this hash.
std::optional<Shard> latest_shard(const std::filesystem::path& results, std::string_view sweep);

}  // namespace berth::sweep
