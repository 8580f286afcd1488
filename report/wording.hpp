// Phrases that the terminal and the reports share.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "analysis/distribution.hpp"
#include "base/format.hpp"
#include "report/charts/page.hpp"

namespace berth {

// The first `most` of `items`, or all of them.
auto at_most(std::size_t most, const auto& items) {
  return std::span(items).first(std::min(most, items.size()));
}

// A text for each of `items`.
std::vector<std::string> texts_of(const auto& items, const auto& text_of) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.emplace_back(std::invoke(text_of, item));
  return texts;
}

std::string listed(const std::vector<std::string>& parts, std::string_view between = ", ");

// These give "n/a" for no value.
std::string number_text(std::optional<double> value);
std::string share_text(std::optional<double> fraction);
std::string coefficient_text(std::optional<double> value);  // "0.120"

// "CPU (cores)"
std::string title_with_unit(Resource resource);

// In its usual unit, which is left out.
std::string amount_text(Resource resource, auto amount) {
  return format_number(in_usual_unit(resource, amount), 4);
}

// "berth 1.0", with `advice` after it if there is any.
std::string footer(std::string_view advice = {});

std::vector<std::string> caveats_if_synthetic(bool synthetic);

// Adds a table of them, if there are any.
report::Section with_warnings(report::Section section, const std::vector<std::string>& warnings);

// The mean, p50, p90, p99 and maximum as spans of time, under these headings.
std::vector<std::string> stats_cells(const TimeStats& stats);
inline std::vector<std::string> stats_columns() { return {"mean", "p50", "p90", "p99", "max"}; }

// Cells from several lists, as one row.
std::vector<std::string> joined(std::initializer_list<std::vector<std::string>> parts);

// A row with a cell for each of `items`, after its label.
void add_row(report::Table& table, std::string label, const auto& items, const auto& cell_of) {
  table.rows.push_back(joined({{std::move(label)}, texts_of(items, cell_of)}));
}

// A column with a cell for each of `items`, below its heading.
void add_column(report::Table& table, std::string heading, const auto& items, const auto& cell_of) {
  table.columns.push_back(std::move(heading));
  table.rows.resize(items.size());
  for (std::size_t at = 0; at < items.size(); ++at)
    table.rows[at].push_back(std::invoke(cell_of, items[at]));
}

// In aligned columns, safe for a terminal.
std::string to_text(const report::Table& table);

// "Label      text", safe for a terminal.
std::string labelled_line(std::string_view label, std::string_view text);

template <class... Values>
  requires(sizeof...(Values) > 0)
std::string labelled_line(std::string_view label, fmt::format_string<Values...> format,
                          Values&&... values) {
  return labelled_line(label, fmt::format(format, std::forward<Values>(values)...));
}

// One figure of `stats`, as a span of time; "n/a" if it has no jobs behind it.
std::string stats_cell(const TimeStats& stats, double TimeStats::* figure);

// "8 cores, 32 GiB of memory": the amounts that are modelled and not 0, or "nothing".
std::string format_amounts(const Resources& amounts);

}  // namespace berth
