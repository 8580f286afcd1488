#include "experiments/sweep/record.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <mutex>
#include <utility>

#include <fmt/core.h>

namespace berth::sweep {
namespace {

// A letter for the type, and then text that reads back as exactly the value.
std::string encoded(const Summary::Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "t" : "f";
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return fmt::format("i{}", *whole);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("d{}", *number);
  if (const auto* text = std::get_if<std::string>(&value)) return 's' + *text;
  return "";
}

template <class Number>
Number number_in(std::string_view field) {
  Number number{};
  std::from_chars(field.data() + 1, field.data() + field.size(), number);
  return number;
}

Summary::Value decoded(const std::string& field) {
  if (field == "t" || field == "f") return field == "t";
  if (field.starts_with('i')) return number_in<std::int64_t>(field);
  if (field.starts_with('d')) return number_in<double>(field);
  if (field.starts_with('s')) return field.substr(1);
  return {};
}

}  // namespace

// Each field ends in a tab.
std::string pack(std::span<const std::string> fields) {
  std::string line;
  for (const std::string& field : fields) {
    for (const char byte : field) {
      if (byte == '\\' || byte == '\t' || byte == '\n') line += '\\';
      line += byte == '\t' ? 't' : byte == '\n' ? 'n' : byte;
    }
    line += '\t';
  }
  return line;
}

std::vector<std::string> unpack(std::string_view line) {
  std::vector<std::string> fields;
  std::string field;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '\t') {
      fields.push_back(std::exchange(field, {}));
    } else if (line[at] == '\\' && at + 1 < line.size()) {
      const char byte = line[++at];
      field += byte == 't' ? '\t' : byte == 'n' ? '\n' : byte;
    } else {
      field += line[at];
    }
  }
  return fields;
}

void Record::set_summary(const Summary& summary) {
  std::vector<std::string> names;
  std::vector<std::string> cells;
  for (const Summary::Entry& entry : summary.entries()) {
    if (std::holds_alternative<Summary::Group>(entry.value) ||
        std::holds_alternative<Summary::List>(entry.value))
      continue;
    names.push_back(entry.key());
    cells.push_back(encoded(entry.value));
  }
  keys = shared_keys(pack(names));
  values = pack(cells);
}

std::vector<Summary::Value> Record::summary_values() const {
  const std::vector<std::string> cells = unpack(values);
  std::vector<Summary::Value> all(cells.size());
  std::ranges::transform(cells, all.begin(), decoded);
  return all;
}

std::vector<std::string> Record::fields() const {
  return {fingerprint, error, warnings, caveats, values};
}

std::optional<Record> Record::from_fields(std::span<std::string> fields,
                                          std::shared_ptr<const std::string> keys) {
  if (fields.size() != 5 || std::ranges::count(fields[4], '\t') != std::ranges::count(*keys, '\t'))
    return std::nullopt;
  return Record{std::move(fields[0]), std::move(fields[1]), std::move(fields[2]),
                std::move(fields[3]), std::move(fields[4]), std::move(keys)};
}

std::shared_ptr<const std::string> Record::shared_keys(std::string packed) {
  static std::mutex mutex;
  static std::map<std::string_view, std::shared_ptr<const std::string>> known;
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(packed); found != known.end()) return found->second;
  auto keys = std::make_shared<const std::string>(std::move(packed));
  known.emplace(*keys, keys);
  return keys;
}

}  // namespace berth::sweep
