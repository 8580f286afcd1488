// The headline numbers of a run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "analysis/latency.hpp"
#include "sim/model/result.hpp"

namespace berth {

// Of the GPUs that the jobs asked for.
struct GpuHours {
  double served = 0;  // without lost work, start latency and the cost of restarts
  double held = 0;
};

// The counts and times are of the jobs that arrive in the period of the run's totals.
struct JobFigures {
  std::string role{};  // empty for all jobs together
  std::int64_t total = 0;
  EnumArray<JobState, std::int64_t, kJobStates.size()> in_state{};
  std::int64_t never_started = 0;
  std::int64_t unserved = 0;  // those, and the jobs that were stopped and never started again
  std::int64_t peak_running = 0;
  GpuHours gpu_hours{};
  TimeStats wait{};
  TimeStats delay{};
  TimeStats jct{};
  std::optional<CalibrationError> calibration{};
};

// Shares of the capacity, from 0 to 1.
struct Allocation {
  StepCurve capacity{};  // from time 0 on; a node that is added counts once it is there
  double mean = 0;
  double peak = 0;

  double share_at(Time time, Amount allocated) const {
    const Amount whole =
        std::prev(std::ranges::upper_bound(capacity, time, {}, &Step::time))->value;
    return whole > 0 ? static_cast<double>(allocated) / static_cast<double>(whole) : 0;
  }
};

struct RunFigures {
  JobFigures all{};
  std::vector<JobFigures> roles{};
  PerResource<std::optional<Allocation>> allocation{};  // none for what is absent or left out

  // Job-seconds.
  PerReason<PerWaitKind<double>> waiting{};
  PerReason<double> waiting_by_reason{};
  PerWaitKind<double> waiting_by_kind{};
  double waiting_total = 0;

  // GPUs.
  PerReason<double> mean_stranded{};
  double mean_stranded_total = 0;
  double peak_stranded = 0;
};

struct RunRecords {
  const Workload& workload;
  const Fleet& fleet;
  const RunResult& result;
  std::span<const Time> latency;
  bool is_calibrated = false;
};

RunFigures figures_of(const RunRecords& run);

// Of all jobs.
double gpu_hours_served_in(const Period& period, const RunRecords& run);

// Of any jobs. Unless they have a role, the peak is that of all jobs.
JobFigures figures_of(const RunRecords& run, const JobGroup& group);

}  // namespace berth
