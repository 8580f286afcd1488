#pragma once

#include "experiments/charts.hpp"
#include "run/run.hpp"

namespace berth {

// The part of a run's report that sets the simulation beside the trace as recorded.
report::Section comparison_section(const Run& run, const TimeAxis& time);

}  // namespace berth
