// A folder of results that appears whole or not at all.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "io/results/output_file.hpp"

namespace berth {

// A new hidden folder beside a target, and so on its file system. It goes when this object does
// or, if the process is killed, when the next one is made there.
class StagingFolder {
 public:
  explicit StagingFolder(const std::filesystem::path& target);
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Files go to a staging folder, which commit() swaps in. Without a commit, nothing
// is left. Each result lists its own files in `.berth-result`, so that a later one replaces it only
// if that loses nothing else.
class ResultFolder {
 public:
  // Throws InputError unless `target` is absent, empty or an earlier result. Writes nothing yet.
  explicit ResultFolder(const std::filesystem::path& target);

  // Throws InputError if replacing the target would take `input` with it.
  void spare(const std::filesystem::path& input) const;

  // Opens the file on first use; `name` may include a folder. Different files may be appended to
  // from different threads.
  OutputFile& file(const std::string& name);

  void commit();

 private:
  void check_target() const;
  const std::filesystem::path& staging();

  std::filesystem::path shown_as_;
  std::filesystem::path target_;
  std::optional<StagingFolder> staging_;  // from the first file on
  std::map<std::string, OutputFile> files_;
};

}  // namespace berth
