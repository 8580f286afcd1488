#include "experiments/sweep/journal.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/version.hpp"
#include "io/files/sha256.hpp"
#include "io/results/manifest.hpp"
#include "io/results/sync.hpp"

// A journal is JSON Lines. Each line is an object with a `checksum` of the rest of the line, and:
//   shard        first in its file
//   list, keys   before the first run that has these keys
//   list, ...    a Record, with the keys of that list
namespace berth::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEnding = ".runs";

// `members` are those of a JSON object, and its closing brace.
std::string journal_line(std::string_view members) {
  return fmt::format(R"({{"checksum":"{:.16}",{})", sha256(*stream_of(std::string(members))),
                     members);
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
    if (line != journal_line(line.substr(line.find(',') + 1))) continue;
    const auto entry = nlohmann::json::parse(line);
    if (entry.contains("shard")) {
      shard = parse_shard(entry.at("shard").get<std::string>());
    } else if (entry.contains("keys")) {
      key_lists[entry.at("list")] = Record::shared_keys(entry.at("keys").dump());
    } else if (const auto keys = key_lists.find(entry.at("list")); keys != key_lists.end()) {
      if (auto record = Record::from_json(line, keys->second)) take(std::move(*record), shard);
    }
  }
}

}  // namespace

Journal::Journal(fs::path results, const Shard& shard)
    : results_(std::move(results)), shard_(shard) {}

void Journal::open() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  path_ =
      results_ / kJournalFolder /
      fmt::format("{}-{:020}-{:08x}{}", build_id(), now.count(), std::random_device()(), kEnding);
  file_.emplace(path_, printable(path_.string()))
      .append(journal_line(fmt::format(R"("shard":"{}"}})", shard_.name())) + '\n');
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
  std::vector<fs::path> files;
  bool has_others = false;
  for (const fs::directory_entry& entry : fs::directory_iterator(results / kJournalFolder)) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(kEnding)) continue;
    if (name.starts_with(build_id())) {
      files.push_back(entry.path());
    } else {
      has_others = true;
    }
  }
  std::ranges::sort(files);
  for (const fs::path& file : files) read_journal(file, take);
  return has_others;
}

}  // namespace berth::sweep
