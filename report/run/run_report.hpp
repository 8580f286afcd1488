#pragma once

#include "report/axes.hpp"
#include "report/charts/page.hpp"
#include "run/run.hpp"

namespace berth {

report::Page run_report(const Run& run);

// Parts of that page.
std::vector<report::Headline> inflation_headlines(const Run& run, const InflationCurve& curve);
report::Section inflation_section(const InflationCurve& curve);

// The part of a run's report that sets the simulation beside the trace as recorded.
report::Section comparison_section(const Run& run, const TimeAxis& time);

}  // namespace berth
