#include "io/tables/layout.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <span>

namespace berth {
namespace {

constexpr std::size_t kMaxTitleLines = 100;

struct Line {
  std::string_view text;
  std::int64_t number;
};

// At most `count` lines that are not blank, from after line `after`.
std::vector<Line> lines_of(std::string_view text, std::int64_t after, std::size_t count) {
  std::vector<Line> lines;
  for (std::int64_t number = 1; !text.empty() && lines.size() < count; ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (number > after && !trimmed(line).empty()) lines.push_back({line, number});
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return lines;
}

// The delimiter that Excel's "sep=;" line declares.
std::optional<char> declared_delimiter(std::string_view line) {
  constexpr std::string_view kKey = "sep=";
  if (line.size() > 2 && line.starts_with('"') && line.ends_with('"'))
    line = line.substr(1, line.size() - 2);
  if (line.size() != kKey.size() + 1 || !equal_ignoring_case(line.substr(0, kKey.size()), kKey))
    return std::nullopt;
  return line.back();
}

bool is_filler(char byte) { return byte == ' ' || byte == '_' || byte == '-' || byte == '#'; }

// The same for any two spellings of a column's name.
unsigned char initial_of(std::string_view name) {
  for (const char byte : name) {
    if (!is_filler(byte)) return lower_case(byte);
  }
  return 0;
}

// Counts the names that a row has. Most cells of data are ruled out by their first letter.
class NameCounter {
 public:
  explicit NameCounter(std::span<const std::string> names) : names_(names) {
    for (const std::string& name : names) initials_.set(initial_of(name));
  }

  std::size_t operator()(const Row& row) {
    cells_.clear();
    for (std::size_t cell = 0; cell < row.size(); ++cell) {
      if (initials_[initial_of(row[cell])]) cells_.push_back(row[cell]);
    }
    if (cells_.empty()) return 0;
    return std::ranges::count_if(names_, [&](const auto& name) { return is_among(name, cells_); });
  }

 private:
  std::span<const std::string> names_;
  std::bitset<256> initials_;
  std::vector<std::string_view> cells_;
};

std::size_t filled_cells(const Row& row) {
  std::size_t filled = 0;
  for (std::size_t cell = 0; cell < row.size(); ++cell) {
    filled += row[cell].empty() && cell > 0 ? 0 : 1;  // pandas leaves its index unnamed
  }
  return row.empty_from(0) ? 0 : filled;
}

struct Candidate {
  Line line{};
  Dialect dialect{};
  std::size_t likeness = 0;
};

Candidate likeliest(std::span<const Line> lines, std::string_view delimiters, bool quoting,
                    std::span<const std::string> names) {
  Candidate best{.dialect = {delimiters.front(), quoting}};
  NameCounter names_in(names);
  Row row;
  for (const Line& line : lines) {
    for (const char delimiter : delimiters) {
      if (delimiter != delimiters.front() && line.text.find(delimiter) == std::string_view::npos)
        continue;
      row.split(line.text, {delimiter, quoting});
      const std::size_t score = names.empty() ? filled_cells(row) : names_in(row);
      if (score > best.likeness) best = {line, {delimiter, quoting}, score};
    }
    if (!names.empty() && best.likeness == names.size()) break;
  }
  return best;
}

// The decimal mark of `text`, if it is a number that leaves no doubt about it.
std::optional<char> plain_decimal_mark(std::string_view text) {
  const std::size_t mark = text.find_last_of(".,");
  if (mark == std::string_view::npos || !parse_number(text, {Mark::unknown, Mark::unknown}))
    return std::nullopt;
  const bool repeated = text.find(text[mark]) != mark;  // so it groups, and the other is decimal
  return (text[mark] == '.') != repeated ? '.' : ',';
}

struct DecimalMarks {
  bool saw_point = false;
  bool saw_comma = false;

  // Passes over the lines and the cells that can tell nothing new, which are most.
  void look_at(const Row& row, std::string_view line, char delimiter) {
    const auto has = [&](char byte) { return line.find(byte) != std::string_view::npos; };
    const bool may_have_comma = has(delimiter == ',' ? '"' : ',');
    if (!may_have_comma && (saw_point || !has('.'))) return;
    for (std::size_t cell = 0; cell < row.size(); ++cell) {
      if (saw_point && row[cell].find(',') == std::string_view::npos) continue;
      if (const auto mark = plain_decimal_mark(row[cell]))
        (*mark == '.' ? saw_point : saw_comma) = true;
    }
  }
};

NumberStyle number_style(char delimiter, bool saw_point, bool saw_comma) {
  if (saw_point) return {Mark::decimal, saw_comma ? Mark::unknown : Mark::grouping};
  // Semicolons are what spreadsheets write where the decimal mark is a comma.
  if (delimiter == ';') return {saw_comma ? Mark::grouping : Mark::unknown, Mark::decimal};
  return saw_comma ? NumberStyle{Mark::unknown, Mark::decimal} : NumberStyle{};
}

}  // namespace

bool same_column_name(std::string_view one, std::string_view other) {
  for (;; one.remove_prefix(1), other.remove_prefix(1)) {
    while (!one.empty() && is_filler(one.front())) one.remove_prefix(1);
    while (!other.empty() && is_filler(other.front())) other.remove_prefix(1);
    if (one.empty() || other.empty()) return one.empty() && other.empty();
    if (lower_case(one.front()) != lower_case(other.front())) return false;
  }
}

Header find_header(const Member& member, const TableLayout& layout) {
  std::vector<Line> lines = lines_of(member.head, 0, kMaxTitleLines + 1);
  std::string delimiters = layout.delimiters;
  std::int64_t before_rows = 0;
  if (const auto declared = lines.empty() ? std::nullopt : declared_delimiter(lines[0].text)) {
    delimiters = *declared;
    before_rows = lines[0].number;
    lines.erase(lines.begin());
  }

  const auto& names = layout.columns.empty() ? layout.headerless : layout.columns;
  Candidate best = likeliest(lines, delimiters, layout.quoting, names);
  Row row;
  row.split(best.line.text, best.dialect);
  // Where the header is optional, most of its cells must be known. It may have only some columns.
  const std::size_t cells = std::min(names.size(), std::max<std::size_t>(row.size(), 2));
  const bool is_absent =
      best.likeness == 0 || (!layout.headerless.empty() && 2 * best.likeness <= cells);
  if (is_absent) best = likeliest(lines, delimiters, layout.quoting, {});
  if (is_absent && !layout.headerless.empty()) {
    return {best.dialect, layout.headerless, before_rows, layout.columns};
  }

  Header header{.dialect = best.dialect, .line = best.line.number};
  row.split(best.line.text, best.dialect);
  for (std::size_t cell = 0; cell < row.size(); ++cell) header.names.emplace_back(row[cell]);
  for (const std::string& name : layout.columns) {
    if (!is_among(name, header.names)) header.lacking.push_back(name);
  }
  return header;
}

RowStyle find_row_style(const Member& member, const Header& header) {
  std::size_t named = header.names.size();
  while (named > 0 && header.names[named - 1].empty()) --named;

  // A row that is too long may well end in an empty cell, so trailing delimiters are accepted only
  // as the habit of the whole file.
  std::map<std::size_t, int> votes{{header.names.size(), 0}};
  DecimalMarks marks;
  Row row;
  for (const Line& line : lines_of(member.head, header.line, member.head.size())) {
    row.split(line.text, header.dialect);
    if (row.empty_from(0)) continue;
    if (row.size() >= named && row.empty_from(header.names.size())) ++votes[row.size()];
    marks.look_at(row, line.text, header.dialect.delimiter);
  }
  std::size_t width = header.names.size();
  for (const auto& [size, count] : votes) {
    if (count > votes.at(width)) width = size;
  }
  return {width, number_style(header.dialect.delimiter, marks.saw_point, marks.saw_comma)};
}

}  // namespace berth
