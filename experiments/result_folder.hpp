// A folder of results that appears whole or not at all.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "report/page.hpp"

namespace berth {

// In a result folder: the list of its files; a sweep's finished runs; and among those, the file
// that a sweep holds a lock on.
inline constexpr const char* kManifest = ".berth-result";
inline constexpr const char* kJournalFolder = ".berth-runs";
inline constexpr const char* kSweepLock = "sweep.lock";

// Everything that the manifest of an earlier result in `folder` names, its own folders included.
std::set<std::filesystem::path> listed_in(const std::filesystem::path& folder);

// Something in `folder` that berth did not write, relative to it.
std::optional<std::filesystem::path> first_foreign_file(const std::filesystem::path& folder);

// In one step. False where the file system cannot, as NFS cannot.
bool exchange_folders(const std::filesystem::path& one, const std::filesystem::path& other);

// A file being written. Throws std::system_error, naming the file, if that fails.
class OutputFile {
 public:
  // `shown_as` is its name in messages.
  OutputFile(const std::filesystem::path& path, std::string shown_as);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void append(std::string_view bytes);
  void close();

 private:
  [[noreturn]] void fail() const;

  std::string shown_as_;
  int descriptor_;
};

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

  void add_report(const report::Page& page);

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
