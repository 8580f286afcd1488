#include "io/results/result_folder.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/results/file_lock.hpp"
#include "io/results/manifest.hpp"
#include "io/results/replace_in_place.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

// Tells a staging folder's owner from any other process, also on a shared file system.
std::string staging_prefix() {
  std::array<char, 65> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format(".berth-partial-{}-", host.data());
}

// Removes what processes of this machine left behind when they were killed.
void remove_abandoned(const fs::path& folder) {
  const std::string prefix = staging_prefix();
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix)) continue;
    pid_t owner = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), owner);
    if (owner > 0 && kill(owner, 0) != 0 && errno == ESRCH) fs::remove_all(entry.path(), ignored);
  }
}

// In one step. False where the file system cannot, as NFS cannot.
bool exchange_folders(const fs::path& one, const fs::path& other) {
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
}

}  // namespace

StagingFolder::StagingFolder(const fs::path& target) {
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  remove_abandoned(target.parent_path());
  for (int attempt = 0; !error; ++attempt) {
    path_ = target.parent_path() / fmt::format("{}{}-{}", staging_prefix(), getpid(), attempt);
    if (fs::create_directory(path_, error)) return;
  }
  throw std::system_error(error, "cannot write " + printable(target.string()));
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

ResultFolder::ResultFolder(const fs::path& target) : shown_as_(target) {
  if (target.empty()) throw InputError("--out: found nothing, expected the name of a folder");
  target_ = fs::weakly_canonical(fs::absolute(target));
  if (!target_.has_filename()) target_ = target_.parent_path();
  check_target();
}

void ResultFolder::check_target() const {
  const auto refuse = [&](std::string_view why) {
    throw InputError(
        fmt::format("--out {}: {}; expected a new folder, an empty one or an earlier berth result",
                    printable(shown_as_.string()), why));
  };
  fs::path existing = target_;
  while (!fs::exists(fs::symlink_status(existing))) existing = existing.parent_path();
  if (!fs::is_directory(existing))
    refuse(fmt::format("{} is not a folder", printable(existing.string())));
  if (existing != target_) return;
  if (const auto name = first_foreign_file(target_))
    refuse(fmt::format("it holds {}, which berth did not write", in_quotes(name->string())));
  if (FileLock::is_held(target_ / kJournalFolder / kSweepLock)) refuse("a sweep is using it");
  // Replacing it would leave the user's shell in a folder that is gone.
  if (fs::equivalent(target_, ".")) refuse("it is the current folder");
}

void ResultFolder::spare(const fs::path& input) const {
  if (input.empty()) return;
  const fs::path relative = fs::weakly_canonical(input).lexically_relative(target_);
  if (*relative.begin() == "..") return;
  throw InputError(
      fmt::format("--out {}: replacing it would remove the input {}; expected another folder",
                  printable(shown_as_.string()), printable(input.string())));
}

const fs::path& ResultFolder::staging() {
  return (staging_ ? *staging_ : staging_.emplace(target_)).path();
}

OutputFile& ResultFolder::file(const std::string& name) {
  if (const auto known = files_.find(name); known != files_.end()) return known->second;
  fs::create_directories((staging() / name).parent_path());
  return files_.try_emplace(name, staging() / name, printable((shown_as_ / name).string()))
      .first->second;
}

void ResultFolder::commit() {
  FileNames names;
  for (const auto& entry : files_) names.insert(entry.first);
  file(kManifest).append(manifest_of(names));
  for (auto& entry : files_) entry.second.close();
  check_target();  // again, since a run may take long
  if (!fs::exists(target_)) {
    fs::rename(staging(), target_);
  } else if (!exchange_folders(staging(), target_)) {
    replace_in_place(target_, staging());
    fs::remove_all(target_ / kJournalFolder);
  }
}

}  // namespace berth
