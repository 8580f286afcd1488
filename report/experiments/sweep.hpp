// A sweep for the terminal and as a page.
#pragma once

#include <optional>
#include <string>

#include "experiments/sweep/sweep.hpp"
#include "report/charts/page.hpp"

namespace berth::sweep {

// How the rankings' figures were made.
std::string describe_method(const Comparison& comparison);
report::Table ranking_table(const Comparison& comparison, const Ranking& ranking,
                            std::size_t max_rows);

// A metric along one axis, with a series for each contender that differs along the others.
report::Figure metric_against_axis(const Comparison& comparison, Metric metric, std::size_t axis);

// For inflated runs: allocation and fragmentation against load, and allocation by workload.
report::Section inflation_section(const Comparison& comparison, int top_load);

// Our means beside those of the ATC'23 paper, if the sweep has all ten seeds of some of its cases.
std::optional<report::Table> beside_published_means(const Grid& grid, const Records& records);

std::string sweep_text(const Request& request, const Outcome& outcome);
report::Page sweep_report(const Comparison& comparison);

// That page rendered, as Request::report wants it.
Files report_files(const Comparison& comparison);

}  // namespace berth::sweep
