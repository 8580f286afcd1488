// Phrases that the terminal and the reports share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/distribution.hpp"
#include "base/format.hpp"
#include "report/charts/page.hpp"

namespace berth {

report::Table warnings_table(const std::vector<std::string>& warnings);

// The mean, p50, p90, p99 and maximum as spans of time, under these headings.
std::vector<std::string> stats_cells(const TimeStats& stats);
inline std::vector<std::string> stats_columns() { return {"mean", "p50", "p90", "p99", "max"}; }

// Cells from several lists, as one row.
std::vector<std::string> joined(std::initializer_list<std::vector<std::string>> parts);

// In aligned columns, safe for a terminal.
std::string to_text(const report::Table& table);

// "Label      text", safe for a terminal.
std::string labelled_line(std::string_view label, std::string_view text);

// One figure of `stats`, as a span of time; "n/a" if it has no jobs behind it.
std::string stats_cell(const TimeStats& stats, double TimeStats::* figure);

// "8 cores, 32 GiB of memory": the amounts that are modelled and not 0, or "nothing".
std::string format_amounts(const Resources& amounts);

}  // namespace berth
