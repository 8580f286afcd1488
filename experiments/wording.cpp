#include "experiments/wording.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/charts/format.hpp"

namespace berth {

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", report::format_count(count), noun, count == 1 ? "" : "s");
}

std::string_view title_of(Resource resource) {
  return PerResource<std::string_view>{"CPU", "memory", "disk", "GPU", "RDMA"}[resource];
}

std::string_view usual_unit(Resource resource) {
  return PerResource<std::string_view>{"cores", "GiB", "GiB", "GPUs", "% of an RNIC"}[resource];
}

std::string cap_name(std::int32_t max_per_node) {
  return max_per_node == kNoDensityCap ? "none" : std::to_string(max_per_node);
}

std::string format_amount(Resource resource, Amount amount) {
  constexpr PerResource<std::string_view> kAfter{" core", " GiB of memory", " GiB of disk", " GPU",
                                                 "% of an RNIC"};
  const double value = in_usual_unit(resource, amount);
  const bool is_plural = value != 1 && (resource == Resource::cpu || resource == Resource::gpu);
  return fmt::format("{}{}{}", report::format_number(value, 4), kAfter[resource],
                     is_plural ? "s" : "");
}

std::string describe_source(const WorkloadSpec& spec, const Trace& trace) {
  if (!spec.parts.empty()) {
    std::string all;
    for (std::size_t at = 0; const TracePart& part : trace.parts) {
      const Trace own{.format = part.format, .synthetic = part.synthetic};
      all += at == 0 ? "" : at + 1 < trace.parts.size() ? ", " : " and ";
      all += fmt::format("{} as {}", describe_source(spec.parts[at++], own), part.name);
    }
    return all;
  }
  if (spec.synthetic) return fmt::format("a synthetic {} trace", spec.synthetic->kind);
  const std::filesystem::path& path = spec.trace.path;
  return fmt::format("{} ({}{})",
                     (path.has_filename() ? path : path.parent_path()).filename().string(),
                     trace.synthetic ? "synthetic " : "", trace.format);
}

report::Table warnings_table(const std::vector<std::string>& warnings) {
  report::Table table{.title = "Warnings", .columns = {"Warning"}};
  for (const std::string& warning : warnings) table.rows.push_back({warning});
  return table;
}

std::vector<std::string> stats_cells(const TimeStats& stats) {
  std::vector<std::string> cells;
  for (const double seconds : {stats.mean, stats.p50, stats.p90, stats.p99, stats.max}) {
    cells.push_back(stats.count > 0 ? report::format_span(seconds) : "n/a");
  }
  return cells;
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

}  // namespace berth
