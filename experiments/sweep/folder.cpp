#include "experiments/sweep/folder.hpp"

#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/results/manifest.hpp"
#include "io/results/result_folder.hpp"
#include "io/results/staging.hpp"

namespace berth::sweep {

namespace fs = std::filesystem;

bool is_sweep_folder(const fs::path& folder) {
  std::error_code ignored;
  return !folder.empty() && fs::is_directory(folder / kJournalFolder, ignored);
}

SweepFolder::SweepFolder(fs::path target) : target_(std::move(target)) {
  // What the user has put beside a sweep's results is never touched, so it need not stop one.
  if (is_sweep_folder(target_)) return;
  try {
    const ResultFolder replaceable(target_);
  } catch (const InputError&) {
    if (!is_sweep_folder(target_)) throw;  // or else another process has just begun one
  }
}

void SweepFolder::spare(std::span<const fs::path> inputs) const {
  const FileNames listed = listed_in(target_);
  const fs::path folder = fs::weakly_canonical(fs::absolute(target_));
  for (const fs::path& input : inputs) {
    const fs::path name = fs::weakly_canonical(input).lexically_relative(folder);
    if (name != "." && !listed.contains(name) && *name.begin() != kChangeFolder) continue;
    throw InputError(
        fmt::format("--out {}: replacing it would remove the input {}; expected another folder",
                    printable(target_.string()), printable(input.string())));
  }
}

void SweepFolder::open(FileLock::Mode mode, const std::function<void()>& before_waiting) {
  std::error_code error;
  fs::create_directories(target_ / kJournalFolder, error);
  if (error) throw std::system_error(error, "cannot write " + printable(target_.string()));
  lock_.emplace(target_ / kJournalFolder / kSweepLock, mode, before_waiting);
}

void SweepFolder::commit(const Files& files) const {
  Staging staging(fs::absolute(target_), target_);
  for (const auto& [name, content] : files) staging.file(name).append(content);
  staging.commit_folder();
}

}  // namespace berth::sweep
