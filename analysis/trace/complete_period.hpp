// When a trace has all the jobs that its cluster had.
#pragma once

#include "sim/model/period.hpp"
#include "workloads/trace.hpp"

namespace berth {

// From the end of an export's lead-in, or else the first arrival, to the last arrival. Jobs that
// all arrive in one burst are followed until they would have ended, had none waited. It depends on
// the trace alone, so it is the same under every fleet and scheduler. docs/model.md has the rules.
Period complete_period(const Trace& trace);

}  // namespace berth
