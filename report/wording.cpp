#include "report/wording.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/version.hpp"

namespace berth {

std::string listed(const std::vector<std::string>& parts, std::string_view between) {
  return fmt::to_string(fmt::join(parts, between));
}

std::string number_text(std::optional<double> value) {
  return value ? format_number(*value) : "n/a";
}

std::string share_text(std::optional<double> fraction) {
  return fraction ? format_percent(*fraction) : "n/a";
}

std::string coefficient_text(std::optional<double> value) {
  return value ? fmt::format("{:.3f}", *value) : "n/a";
}

std::string title_with_unit(Resource resource) {
  return fmt::format("{} ({})", title_of(resource), usual_unit(resource));
}

std::string footer(std::string_view advice) {
  return fmt::format("berth {}{}{}", version(), advice.empty() ? "" : ". ", advice);
}

std::vector<std::string> caveats_if_synthetic(bool synthetic) {
  return synthetic ? std::vector<std::string>{"Synthetic data"} : std::vector<std::string>{};
}

report::Section with_warnings(report::Section section, const std::vector<std::string>& warnings) {
  report::Table table{.title = "Warnings", .columns = {"Warning"}};
  for (const std::string& warning : warnings) table.rows.push_back({warning});
  if (!warnings.empty()) section.items.emplace_back(std::move(table));
  return section;
}

std::vector<std::string> joined(std::initializer_list<std::vector<std::string>> parts) {
  std::vector<std::string> row;
  for (const auto& part : parts) row.insert(row.end(), part.begin(), part.end());
  return row;
}

std::string to_text(const report::Table& table) {
  std::vector<std::vector<std::string>> rows{table.columns};
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  const auto length = [](std::string_view text) {  // in characters, as fmt pads
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
  };
  std::vector<std::size_t> widths(table.columns.size());
  for (auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], length(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t column = 1; column < row.size(); ++column)
      text += fmt::format("  {:>{}}", row[column], widths[column]);
    text += '\n';
  }
  return table.caption.empty() ? text : text + printable(table.caption) + '\n';
}

std::string labelled_line(std::string_view label, std::string_view text) {
  return fmt::format("{:<11}{}\n", label, printable(text));
}

std::string stats_cell(const TimeStats& stats, double TimeStats::* figure) {
  return stats.count > 0 ? format_span(stats.*figure) : "n/a";
}

std::vector<std::string> stats_cells(const TimeStats& stats) {
  std::vector<std::string> cells;
  for (const auto figure :
       {&TimeStats::mean, &TimeStats::p50, &TimeStats::p90, &TimeStats::p99, &TimeStats::max})
    cells.push_back(stats_cell(stats, figure));
  return cells;
}

std::string format_amounts(const Resources& amounts) {
  std::vector<std::string> parts;
  for (const Resource resource : kResources) {
    if (amounts[resource] > 0 && amounts[resource] != kUnlimited)
      parts.push_back(format_amount(resource, amounts[resource]));
  }
  return parts.empty() ? "nothing" : listed(parts);
}

}  // namespace berth
