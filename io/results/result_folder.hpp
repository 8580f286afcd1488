// A folder of results that appears whole or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/results/result_kind.hpp"
#include "io/results/staging.hpp"

namespace berth {

// Files go to a staging folder, which commit() puts in place. Without a commit, nothing
// is left. Each result lists its own files in `.berth-result`, so that a later one replaces it only
// if that loses nothing else.
class ResultFolder {
 public:
  // Throws InputError unless `target` is absent, empty or an earlier result of this kind. Writes
  // nothing yet.
  ResultFolder(const std::filesystem::path& target, ResultKind kind);

  // Throws InputError if replacing the target would take `input` with it.
  void spare(const std::filesystem::path& input) const;

  // Opens the file on first use; `name` may include a folder. Different files may be appended to
  // from different threads.
  OutputFile& file(const std::string& name) { return staging().file(name); }

  void commit();

 private:
  void check_target() const;
  Staging& staging();

  ResultKind kind_;
  std::filesystem::path shown_as_;
  std::filesystem::path target_;
  std::optional<Staging> staging_;  // from the first file on
};

}  // namespace berth
