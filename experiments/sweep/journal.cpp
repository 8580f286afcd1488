#include "experiments/sweep/journal.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/version.hpp"
#include "io/files/sha256.hpp"
#include "io/results/manifest.hpp"

// A line is a checksum, and then fields:
//   shard K/N            first in its file
//   keys NUMBER KEY...   before the first run that has these keys
//   run NUMBER FIELD...  with the keys of that number
namespace berth::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEnding = ".runs";
constexpr std::size_t kChecksumLength = 16;

std::string checksum(std::string_view text) {
  return sha256(*stream_of(std::string(text))).substr(0, kChecksumLength);
}

std::string line_of(std::vector<std::string> head, const std::vector<std::string>& rest = {}) {
  head.insert(head.end(), rest.begin(), rest.end());
  const std::string text = pack(head);
  return checksum(text) + text + '\n';
}

void read_journal(const fs::path& path, const std::function<void(Record&&, const Shard&)>& take) {
  std::ifstream file(path, std::ios::binary);
  if (const int error = errno; !file) {
    throw std::system_error(error, std::generic_category(),
                            "cannot read " + printable(path.string()));
  }
  Shard shard;
  std::map<std::string, std::shared_ptr<const std::string>> key_lists;
  for (std::string line; std::getline(file, line);) {
    const auto text = std::string_view(line).substr(std::min(kChecksumLength, line.size()));
    if (!line.starts_with(checksum(text))) continue;
    std::vector<std::string> fields = unpack(text);
    if (fields.size() < 2) continue;
    const std::span rest = std::span(fields).subspan(2);
    if (fields[0] == "shard") {
      shard = parse_shard(fields[1]);
    } else if (fields[0] == "keys") {
      key_lists[fields[1]] = Record::shared_keys(pack(rest));
    } else if (const auto keys = key_lists.find(fields[1]); keys != key_lists.end()) {
      if (auto record = Record::from_fields(rest, keys->second)) take(std::move(*record), shard);
    }
  }
}

}  // namespace

Journal::Journal(fs::path results, const Shard& shard)
    : results_(std::move(results)), shard_(shard) {}

void Journal::open() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const fs::path path =
      results_ / kJournalFolder /
      fmt::format("{}-{:020}-{:08x}{}", build_id(), now.count(), std::random_device()(), kEnding);
  file_.emplace(path, printable(path.string())).append(line_of({"shard", shard_.name()}));
}

void Journal::append(const Record& record) {
  if (!file_) open();
  const auto [known, is_new] = key_lists_.try_emplace(record.keys.get(), key_lists_.size());
  const std::string number = std::to_string(known->second);
  std::string lines = is_new ? line_of({"keys", number}, unpack(*record.keys)) : "";
  lines += line_of({"run", number}, record.fields());
  if (file_) file_->append(lines);
}

void Journal::close() {
  if (file_) file_->close();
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
