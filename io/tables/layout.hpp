// What a reader expects of a table, and what the table's first lines show.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "io/files/member.hpp"
#include "io/tables/row.hpp"
#include "io/values/number.hpp"

namespace berth {

struct TableLayout {
  // The columns by which the header is found and the format is detected. If there are none, the
  // header is the first of the fullest rows.
  std::vector<std::string> columns{};

  // All columns in order, for a table that may come without a header.
  std::vector<std::string> headerless{};

  bool quoting = true;
  std::string delimiters = ",;\t|";
};

struct Header {
  Dialect dialect{};
  std::vector<std::string> names{};
  std::int64_t line = 0;  // the rows begin after it

  // Those of the layout's `columns` that it lacks; all of them if there is no header in the file.
  std::vector<std::string> lacking{};
};

// The most likely header. Looks only at the member's head, and never throws.
Header find_header(const Member& member, const TableLayout& layout);

// What the rows in the head agree on.
struct RowStyle {
  std::size_t width = 0;  // cells in a row; not the header's count if one has trailing delimiters
  NumberStyle numbers{};
};

RowStyle find_row_style(const Member& member, const Header& header);

// Ignores letter case, spaces, '_', '-' and '#'.
bool same_column_name(std::string_view one, std::string_view other);

bool is_among(std::string_view name, const auto& names) {
  return std::ranges::any_of(names,
                             [&](const auto& other) { return same_column_name(name, other); });
}

// What a spreadsheet calls the row that sums those above it. Read as data, it would double them.
inline bool names_a_row_of_sums(std::string_view name) {
  // Most names end in a digit, and need no closer look.
  return !name.empty() && !is_digit(name.back()) &&
         name.size() <= std::string_view("grand total").size() &&
         is_among(name, std::array{"total", "totals", "grand total"});
}

}  // namespace berth
