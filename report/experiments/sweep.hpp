// A sweep for the terminal and as a page.
#pragma once

#include <string>

#include "experiments/sweep/sweep.hpp"
#include "report/charts/page.hpp"

namespace berth::sweep {

// "scheduler.placement (4) × seed (5)"
std::string describe_axes(const Grid& grid);
// "12.5 s ± 1.2 s"
std::string format_estimate(const Estimate& estimate, const Metric& metric);
// How the rankings' figures were made.
std::string describe_method(const Comparison& comparison);
report::Table ranking_table(const Comparison& comparison, const Ranking& ranking,
                            std::size_t max_rows);

std::string sweep_text(const Request& request, const Outcome& outcome);
report::Page sweep_report(const Comparison& comparison);

// That page rendered, as Request::report wants it.
Files report_files(const Comparison& comparison);

}  // namespace berth::sweep
