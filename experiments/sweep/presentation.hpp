// A whole sweep for programs, for the terminal and as a report.
#pragma once

#include <string>

#include "experiments/sweep/comparison.hpp"
#include "report/charts/page.hpp"
#include "run/summary.hpp"

namespace berth::sweep {

Summary summarize(const Comparison& comparison);

// "scheduler.placement (4) × seed (5)"
std::string describe_axes(const Grid& grid);
// "12.5 s ± 1.2 s"
std::string format_estimate(const Estimate& estimate, const Metric& metric);
// How the rankings' figures were made.
std::string describe_method(const Comparison& comparison);
report::Table ranking_table(const Comparison& comparison, const Ranking& ranking,
                            std::size_t most_rows);

std::string terminal_heading(const Comparison& comparison);
std::string terminal_ranking(const Comparison& comparison);

report::Page sweep_report(const Comparison& comparison);

}  // namespace berth::sweep
