// Finished runs on disk. Each process appends to a file of its own, a line with a checksum for each
// run, so a process that dies or runs out of room spoils no more than its own last line.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include "experiments/sweep/record.hpp"
#include "experiments/sweep/shard.hpp"
#include "io/results/output_file.hpp"

namespace berth::sweep {

class Journal {
 public:
  // `results` is the sweep's folder. Writes nothing yet.
  Journal(std::filesystem::path results, const Shard& shard);

  // Throws std::system_error. For one thread at a time.
  void append(const Record& record);
  // Syncs the file. Some file systems report a full disk only now.
  void close();

 private:
  void open();

  std::filesystem::path results_;
  Shard shard_;
  std::filesystem::path path_;
  std::optional<OutputFile> file_;
  std::map<const std::string*, std::size_t> key_lists_;  // those written, with their numbers
};

// Passes on every whole record that this build of berth has written under `results`, with the shard
// that ran it, the oldest first. Returns whether other builds have left records there.
bool read_journals(const std::filesystem::path& results,
                   const std::function<void(Record&&, const Shard&)>& take);

}  // namespace berth::sweep
