// Which part of a run its figures cover.
#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "sim/model/period.hpp"

namespace berth {

// An end that `period` gives holds for all figures. Where it gives none, means over time cover the
// period in which the trace is complete, and the rest the whole run. Throws InputError.
Coverage coverage_of(const PeriodSpec& period, const Trace& trace,
                     std::vector<std::string>& warnings);

// "2025-03-03 09:00", or "10 d" if the trace has no dates.
std::string describe_instant(Time time, const Trace& trace);

}  // namespace berth
