#pragma once

#include "experiments/sweep/comparison.hpp"
#include "report/charts/page.hpp"

namespace berth::sweep {

// A metric along one axis, with a series for each contender that differs along the others.
report::Figure metric_against_axis(const Comparison& comparison, Metric metric, std::size_t axis);

// For inflated runs: allocation and fragmentation against load, and allocation by workload.
report::Section inflation_section(const Comparison& comparison, int top_load);

}  // namespace berth::sweep
