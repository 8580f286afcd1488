#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "io/tables/layout.hpp"

namespace berth {

// What a spreadsheet calls the row that sums those above it. Read as data, it would double them.
inline bool names_a_row_of_sums(std::string_view name) {
  if (name.size() > std::string_view("grand total").size()) return false;
  return std::ranges::any_of(std::array{"total", "totals", "grand total"},
                             [&](const char* word) { return same_column_name(name, word); });
}

}  // namespace berth
