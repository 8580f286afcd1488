#include "experiments/sweep/folder.hpp"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "experiments/result_folder.hpp"
#include "sim/error.hpp"
#include "workloads/text.hpp"

namespace berth::sweep {
namespace {

namespace fs = std::filesystem;

std::string manifest_of(const std::set<fs::path>& names) {
  std::string text;
  for (const fs::path& name : names) text += name.string() + '\n';
  return text;
}

std::set<fs::path> names_of(const std::vector<report::File>& files) {
  std::set<fs::path> names;
  for (const report::File& file : files) names.insert(file.path);
  return names;
}

// Hard links keep the locks that are held or waited for.
void link_journals(const fs::path& from, const fs::path& to) {
  fs::create_directory(to, from);
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    if (!entry.is_directory()) fs::create_hard_link(entry, to / entry.path().filename());
  }
}

// Goes by what is there, since a manifest could name anything. A folder goes only if it is empty.
void remove_listed(const fs::path& folder, const std::set<fs::path>& names) {
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (names.contains(entry->path().lexically_relative(folder))) {
      found.push_back(entry->path());
    } else {
      entry.disable_recursion_pending();
    }
  }
  std::error_code still_in_use;
  for (; !found.empty(); found.pop_back()) fs::remove(found.back(), still_in_use);
}

}  // namespace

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
  const std::set<fs::path> listed = listed_in(target_);
  const fs::path folder = fs::weakly_canonical(fs::absolute(target_));
  for (const fs::path& input : inputs) {
    const fs::path name = fs::weakly_canonical(input).lexically_relative(folder);
    if (name != "." && !listed.contains(name)) continue;
    throw InputError(
        fmt::format("--out {}: replacing it would remove the input {}; expected another folder",
                    printable(target_.string()), printable(input.string())));
  }
}

void SweepFolder::open(FileLock::Mode mode, const std::function<void()>& before_waiting) {
  std::error_code error;
  fs::create_directories(target_ / kJournalFolder, error);
  if (error) throw std::system_error(error, "cannot write " + printable(target_.string()));
  is_alone_ = mode == FileLock::Mode::exclusive;
  lock_.emplace(target_ / kJournalFolder / kSweepLock, mode, before_waiting);
}

void SweepFolder::check_free(const std::vector<report::File>& files) const {
  const std::set<fs::path> listed = listed_in(target_);
  for (const report::File& file : files) {
    if (listed.contains(file.path) || !fs::exists(fs::symlink_status(target_ / file.path)))
      continue;
    throw InputError(fmt::format(
        "--out {}: it holds {}, which berth did not write; the runs are kept, so move it away and "
        "repeat the command",
        printable(target_.string()), in_quotes(file.path)));
  }
}

void SweepFolder::stage(const std::vector<report::File>& files, const fs::path& staging) const {
  for (const auto& [name, content] : files) {
    fs::create_directories((staging / name).parent_path());
    OutputFile file(staging / name, printable((target_ / name).string()));
    file.append(content);
    file.close();
  }
}

// Nothing may be left behind in the earlier folder: no shard, no file of the user's and no shell.
bool SweepFolder::can_swap() const {
  return is_alone_ && !first_foreign_file(target_) &&
         *fs::current_path().lexically_relative(fs::canonical(target_)).begin() == "..";
}

bool SweepFolder::swap_in(const std::vector<report::File>& files) const {
  if (!can_swap()) return false;
  const fs::path folder = fs::canonical(target_);
  std::optional<StagingFolder> staging;
  try {
    fs::permissions(staging.emplace(folder).path(), fs::status(folder).permissions());
    link_journals(folder / kJournalFolder, staging->path() / kJournalFolder);
  } catch (const std::system_error&) {
    return false;  // the folder above is read-only, or the file system has no hard links
  }
  stage(files, staging->path());
  stage({{kManifest, manifest_of(names_of(files))}}, staging->path());
  return can_swap() && exchange_folders(staging->path(), folder);
}

void SweepFolder::replace_one_by_one(const std::vector<report::File>& files) const {
  const StagingFolder staging(target_ / kJournalFolder / "results");
  const auto install = [&](const fs::path& staged, const fs::path& name) {
    fs::rename(staging.path() / staged, target_ / name);
  };
  std::set<fs::path> earlier = listed_in(target_);
  earlier.erase(kManifest);
  const std::set<fs::path> names = names_of(files);
  constexpr const char* kBothManifests = ".berth-result-during-change";
  stage(files, staging.path());
  stage({{kManifest, manifest_of(names)},
         {kBothManifests, manifest_of(earlier) + manifest_of(names)}},
        staging.path());
  install(kBothManifests, kManifest);
  for (const fs::path& name : names) fs::create_directories((target_ / name).parent_path());

  // Nothing is written from here on, so a full disk leaves the earlier result as it was.
  std::error_code absent;
  fs::remove(target_ / files.back().path, absent);
  for (const report::File& file : std::span(files).first(files.size() - 1))
    install(file.path, file.path);
  std::erase_if(earlier, [&](const fs::path& name) { return names.contains(name); });
  remove_listed(target_, earlier);
  install(files.back().path, files.back().path);
  install(kManifest, kManifest);
}

void SweepFolder::commit(const std::vector<report::File>& files) const {
  const FileLock one_at_a_time(target_ / kJournalFolder / "commit.lock", FileLock::Mode::exclusive);
  check_free(files);
  if (!swap_in(files)) replace_one_by_one(files);
}

}  // namespace berth::sweep
