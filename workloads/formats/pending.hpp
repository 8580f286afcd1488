// Run times for the jobs that were still pending when a trace was taken.
#pragma once

#include <cstdint>
#include <span>

#include "sim/model/workload.hpp"

namespace berth {

struct PendingJob {
  JobId job = 0;
  std::int64_t turn = 0;  // how many like jobs must run, one after another, before it is eligible
};

// Gives each the median run time of the most similar jobs that have ended, within its time limit.
// Returns false if the trace has no run time and no time limit at all.
bool estimate_run_times(Workload& workload, std::span<const PendingJob> pending);

}  // namespace berth
