// Start latency that is fitted to the trace's own scheduling delays.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/distribution.hpp"
#include "analysis/lifecycle.hpp"

namespace berth {

// Midway between the first and the last submission. The fit is judged on the jobs after it.
Time calibration_split(const Workload& workload);

struct RecordedLatency {
  std::vector<Time> by_job{};      // empty if all that the trace records is queueing
  bool batch_jobs_queued = false;  // so they get no latency
};

// For each job, a draw from the latest delays of its app and role that were known when it became
// eligible. Preexisting jobs get 0. Throws InputError if the trace records no delay.
RecordedLatency draw_recorded_latency(const Workload& workload, std::uint64_t seed);

// The same for all but preexisting jobs.
std::vector<Time> constant_latency(const Workload& workload, Time latency);

// Those of `jobs` that come after the split.
std::vector<JobId> held_out_jobs(const Workload& workload, std::span<const JobId> jobs);

// Scheduling delays of the jobs after the split.
struct CalibrationError {
  TimeStats recorded;
  TimeStats calibrated;
  std::optional<double> ks_distance;
};

CalibrationError calibration_error(const Workload& workload, const Lifecycles& simulated,
                                   std::span<const JobId> jobs);

}  // namespace berth
