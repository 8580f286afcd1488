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

// The latest moment that the job's record shows to have come.
Time last_time_of(const Job& job);

// Whether a pending job was still waiting for a time of its own, such as Slurm's --begin, in a
// trace whose last time is `last`.
bool is_eligible_only_after(const Job& job, Time last);

// Gives each the median run time of the most similar jobs that have ended, within its time limit.
// Returns false if the trace has no run time and no time limit at all.
bool estimate_run_times(Workload& workload, std::span<const PendingJob> pending);

}  // namespace berth
