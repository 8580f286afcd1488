#include "experiments/sweep/folder.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <random>
#include <ranges>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "experiments/sweep/tasks.hpp"
#include "io/files/sha256.hpp"
#include "io/results/manifest.hpp"
#include "io/results/result_folder.hpp"
#include "io/results/staging.hpp"
#include "io/results/sync.hpp"

namespace berth::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEnding = ".runs";

// A journal is JSON Lines. Each line is an object with a `checksum` of the rest of the line, and:
//   shard, ...   first in its file, with the hash of the sweep and how a Slurm array numbers shards
//   list, keys   before the first run that has these keys
//   list, ...    a Record, with the keys of that list
//
// `members` are those of a JSON object, and its closing brace.
std::string journal_line(std::string_view members) {
  return fmt::format(R"({{"checksum":"{:.16}",{})", sha256(*stream_of(std::string(members))),
                     members);
}

bool is_whole(const std::string& line) {
  return line == journal_line(line.substr(line.find(',') + 1));
}

Shard shard_in(const nlohmann::json& entry) {
  Shard shard = parse_shard(entry.at("shard").get<std::string>());
  if (entry.contains("first_task")) shard.array = {entry.at("first_task"), entry.at("task_step")};
  return shard;
}

struct JournalFiles {
  std::vector<fs::path> own;  // of this build, the oldest first
  bool has_others = false;
};

JournalFiles journals_in(const fs::path& results) {
  JournalFiles files;
  for (const fs::directory_entry& entry : fs::directory_iterator(results / kJournalFolder)) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(kEnding)) continue;
    if (name.starts_with(build_id())) {
      files.own.push_back(entry.path());
    } else {
      files.has_others = true;
    }
  }
  std::ranges::sort(files.own);
  return files;
}

void read_journal(const fs::path& path, const std::function<void(Record&&, const Shard&)>& take) {
  std::ifstream file(path, std::ios::binary);
  if (const int error = errno; !file) {
    throw std::system_error(error, std::generic_category(),
                            "cannot read " + printable(path.string()));
  }
  Shard shard;
  std::map<std::size_t, std::shared_ptr<const std::string>> key_lists;
  for (std::string line; std::getline(file, line);) {
    if (!is_whole(line)) continue;
    const auto entry = nlohmann::json::parse(line);
    if (entry.contains("shard")) {
      shard = shard_in(entry);
    } else if (entry.contains("keys")) {
      key_lists[entry.at("list")] = Record::shared_keys(entry.at("keys").dump());
    } else if (const auto keys = key_lists.find(entry.at("list")); keys != key_lists.end()) {
      if (auto record = Record::from_json(line, keys->second)) take(std::move(*record), shard);
    }
  }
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
    const ResultFolder replaceable(target_, ResultKind::sweep);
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

void Journal::open() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  path_ =
      results_ / kJournalFolder /
      fmt::format("{}-{:020}-{:08x}{}", build_id(), now.count(), std::random_device()(), kEnding);
  std::string members = fmt::format(R"("shard":"{}","sweep":"{}")", shard_.name(), sweep_);
  if (const auto& array = shard_.array)
    members += fmt::format(R"(,"first_task":{},"task_step":{})", array->first, array->step);
  file_.emplace(path_, printable(path_.string())).append(journal_line(members + '}') + '\n');
}

void Journal::append(const Record& record) {
  if (!file_) open();
  const auto [known, is_new] = key_lists_.try_emplace(record.keys.get(), key_lists_.size());
  const auto line = [number = known->second](std::string_view members) {
    return journal_line(fmt::format(R"("list":{},{})", number, members)) + '\n';
  };
  std::string lines = is_new ? line(fmt::format(R"("keys":{}}})", *record.keys)) : "";
  lines += line(record.to_json().substr(1));
  if (file_) file_->append(lines);
}

void Journal::close() {
  if (!file_) return;
  file_->close();
  sync_paths({path_, path_.parent_path()});
  file_.reset();
  key_lists_.clear();
}

bool read_journals(const fs::path& results,
                   const std::function<void(Record&&, const Shard&)>& take) {
  const JournalFiles files = journals_in(results);
  for (const fs::path& file : files.own) read_journal(file, take);
  return files.has_others;
}

std::optional<Shard> latest_shard(const fs::path& results, std::string_view sweep) {
  if (!is_sweep_folder(results)) return std::nullopt;
  const JournalFiles files = journals_in(results);
  for (const fs::path& path : std::views::reverse(files.own)) {
    std::ifstream file(path, std::ios::binary);
    std::string line;
    if (!std::getline(file, line) || !is_whole(line)) continue;
    const auto entry = nlohmann::json::parse(line);
    if (entry.value("sweep", "") != sweep) continue;
    if (const Shard shard = shard_in(entry); shard.count > 1) return shard;
  }
  return std::nullopt;
}

}  // namespace berth::sweep
