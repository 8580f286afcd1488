#include "io/results/staging.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "base/text.hpp"
#include "io/results/manifest.hpp"
#include "io/results/replace_in_place.hpp"
#include "io/results/sync.hpp"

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

[[noreturn]] void fail_to_write(const fs::path& path, std::error_code error) {
  throw std::system_error(error, "cannot write " + printable(path.string()));
}

}  // namespace

Staging::Staging(fs::path target, fs::path shown_as)
    : target_(std::move(target)), shown_as_(std::move(shown_as)) {
  // A folder that is there may be a mount point, or in one that cannot be written.
  const fs::path home = fs::is_directory(target_) ? target_ : target_.parent_path();
  std::error_code error;
  fs::create_directories(home, error);
  remove_abandoned(target_.parent_path());
  remove_abandoned(target_);
  for (int attempt = 0; !error; ++attempt) {
    path_ = home / fmt::format("{}{}-{}", staging_prefix(), getpid(), attempt);
    if (fs::create_directory(path_, error)) return;
  }
  fail_to_write(target_, error);
}

Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

OutputFile& Staging::file(const std::string& name) {
  if (const auto known = files_.find(name); known != files_.end()) return known->second;
  fs::create_directories((path_ / name).parent_path());
  return files_.try_emplace(name, path_ / name, printable((shown_as_ / name).string()))
      .first->second;
}

void Staging::commit_folder() try {
  FileNames names;
  for (const auto& entry : files_) names.insert(entry.first);
  file(kManifest).append(manifest_of(names));
  for (auto& entry : files_) entry.second.close();
  if (!fs::exists(target_)) {
    sync_tree(path_);
    std::error_code error;
    fs::rename(path_, target_, error);
    if (!error) return sync_paths({target_.parent_path()});
    // Another process may have made it just now.
    if (!fs::exists(target_)) fail_to_write(target_, error);
  }
  replace_in_place(target_, path_);
} catch (const fs::filesystem_error& error) {
  fail_to_write(target_, error.code());
}

void Staging::commit_file() try {
  file(target_.filename()).close();
  sync_paths({path_ / target_.filename()});
  fs::rename(path_ / target_.filename(), target_);
  sync_paths({target_.parent_path()});
} catch (const fs::filesystem_error& error) {
  fail_to_write(target_, error.code());
}

}  // namespace berth
