#include "experiments/sweep/results.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/tables/csv_writer.hpp"

namespace berth::sweep {
namespace {

constexpr std::size_t kNowhere = SIZE_MAX;

// Finds a fixed list of keys in any record.
class Picker {
 public:
  explicit Picker(std::span<const std::string> keys) : count_(keys.size()) {
    for (std::size_t at = 0; at < keys.size(); ++at) wanted_.emplace(keys[at], at);
  }

  // One for each key; empty where the record lacks it.
  std::vector<Summary::Value> operator()(const Record& record) {
    const auto [known, is_new] = places_.try_emplace(record.keys.get());
    std::vector<std::size_t>& places = known->second;
    if (is_new) {
      for (const std::string& key : unpack(*record.keys)) {
        const auto found = wanted_.find(key);
        places.push_back(found != wanted_.end() ? found->second : kNowhere);
      }
    }
    std::vector<Summary::Value> picked(count_);
    std::vector<Summary::Value> values = record.summary_values();
    for (std::size_t at = 0; at < std::min(values.size(), places.size()); ++at) {
      if (places[at] != kNowhere) picked[places[at]] = std::move(values[at]);
    }
    return picked;
  }

 private:
  std::size_t count_;
  std::map<std::string_view, std::size_t> wanted_;
  std::map<const std::string*, std::vector<std::size_t>> places_;
};

// A key that only later runs have goes after the one that it follows there.
std::list<std::string> summary_keys(const Records& records) {
  std::list<std::string> keys;
  std::map<std::string, std::list<std::string>::iterator> places;
  std::set<const std::string*> seen;
  for (const auto& record : records) {
    if (!record || !seen.insert(record->keys.get()).second) continue;
    auto next = keys.begin();
    for (const std::string& key : unpack(*record->keys)) {
      const auto [place, is_new] = places.try_emplace(key);
      if (is_new) place->second = keys.insert(next, key);
      next = std::next(place->second);
    }
  }
  return keys;
}

// A scenario and a summary both have these, but not for the same thing.
bool has_two_meanings(std::string_view key) {
  return key == "cluster.nodes" || key == "workload.synthetic";
}

void put(report::CsvWriter& csv, const Summary::Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return csv.cell(*flag ? "true" : "false");
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return csv.cell(*whole);
  if (const auto* number = std::get_if<double>(&value)) return csv.cell(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return csv.cell(*text);
  csv.cell(std::nullopt);
}

// What is left of a warning without its counts and plurals, and without the list of names that it
// may end in.
std::string gist_of(std::string text) {
  text.resize(std::min(text.find("): '"), text.size()));
  std::erase_if(
      text, [](char byte) { return is_digit(byte) || byte == ',' || byte == '.' || byte == 's'; });
  return text;
}

std::vector<Notice> gather(const Records& records, const auto& texts_of, const auto& key_of) {
  std::vector<Notice> notices;
  std::map<std::string, std::size_t> places;
  for (std::size_t run = 0; run < records.size(); ++run) {
    const std::optional<Record>& record = records[run];
    if (!record) continue;
    std::map<std::string, int> repeats;  // one run's like messages are not one message
    for (const std::string& text : texts_of(*record)) {
      const std::string& key = key_of(text);
      const auto [place, is_new] =
          places.try_emplace(key + std::to_string(repeats[key]++), notices.size());
      if (is_new) notices.push_back({text, run});
      Notice& notice = notices[place->second];
      ++notice.runs;
      notice.varies |= notice.text != text;
    }
  }
  return notices;
}

}  // namespace

std::string runs_csv(const Grid& grid, const Records& records) {
  const std::vector<std::string> swept = grid.keys();
  std::vector<std::string> columns = swept;
  // The summary's key behind each column. It fills a swept one where a case does not set that.
  std::vector<std::string> sources = swept;
  std::ranges::replace_if(sources, has_two_meanings, "");
  for (const std::string& key : summary_keys(records)) {
    const bool is_swept = std::ranges::count(swept, key) > 0;
    if (is_swept && !has_two_meanings(key)) continue;
    columns.push_back(is_swept ? "summary." + key : key);
    sources.push_back(key);
  }

  std::string text;
  report::CsvWriter csv([&](std::string_view chunk) { text += chunk; });
  for (const std::string& column : columns) csv.cell(column);
  csv.row("error");
  Picker pick(sources);
  for (std::size_t run = 0; run < records.size(); ++run) {
    const std::optional<Record>& record = records[run];
    if (!record) continue;
    std::vector<Summary::Value> cells = pick(*record);
    for (const Value* value : grid.values(run))
      cells[std::ranges::find(swept, value->key) - swept.begin()] = value->label;
    for (const Summary::Value& cell : cells) put(csv, cell);
    std::string error = record->error;
    std::ranges::replace(error, '\n', ' ');
    csv.row(error);
  }
  csv.finish();
  return text;
}

std::vector<std::vector<double>> numbers_under(std::span<const std::string> keys,
                                               const Records& records) {
  std::vector numbers(keys.size(), std::vector<double>(records.size(), std::nan("")));
  Picker pick(keys);
  for (std::size_t run = 0; run < records.size(); ++run) {
    const std::optional<Record>& record = records[run];
    if (!record) continue;
    const std::vector<Summary::Value> values = pick(*record);
    for (std::size_t key = 0; key < keys.size(); ++key) {
      if (const auto* number = std::get_if<double>(&values[key])) numbers[key][run] = *number;
      if (const auto* whole = std::get_if<std::int64_t>(&values[key]))
        numbers[key][run] = static_cast<double>(*whole);
    }
  }
  return numbers;
}

std::int64_t failed_runs(const Records& records) {
  return std::ranges::count_if(records,
                               [](const auto& record) { return record && record->failed(); });
}

std::string Notice::line(const Grid& grid) const {
  const std::size_t end = std::min(text.find('\n'), text.size());
  const std::string where = runs == 1 ? "the run " + grid.describe(first_run)
                                      : fmt::format("{} of {} runs", runs, grid.size());
  return fmt::format("{} [{}in {}]{}", text.substr(0, end), varies ? "this or the like " : "",
                     where, text.substr(end));
}

std::vector<Notice> warnings_of(const Records& records) {
  return gather(records, [](const Record& record) { return unpack(record.warnings); }, gist_of);
}

std::vector<Notice> errors_of(const Records& records) {
  const auto errors = [](const Record& record) {
    return std::vector<std::string>(record.failed() ? 1 : 0, record.error);
  };
  return gather(records, errors, std::identity());
}

std::vector<std::string> caveats_of(const Records& records) {
  std::vector<std::string> caveats;
  for (const auto& record : records) {
    for (const std::string& caveat : unpack(record ? record->caveats : "")) {
      if (std::ranges::count(caveats, caveat) == 0) caveats.push_back(caveat);
    }
  }
  return caveats;
}

}  // namespace berth::sweep
