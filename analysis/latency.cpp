#include "analysis/latency.hpp"

#include <algorithm>
#include <iterator>

#include "base/error.hpp"
#include "base/random.hpp"

namespace berth {

Time calibration_split(const Workload& workload) {
  Time first = kMaxInputTime;
  Time last = 0;
  for (const Job& job : workload.jobs()) {
    if (job.preexisting) continue;
    first = std::min(first, job.submit);
    last = std::max(last, job.submit);
  }
  return first <= last ? first + (last - first) / 2 : 0;
}

std::vector<Time> draw_recorded_latency(const Workload& workload, std::uint64_t seed) {
  const Time split = calibration_split(workload);
  std::vector<Time> all;
  std::vector<std::vector<Time>> by_role(workload.roles.size());
  for (const Job& job : workload.jobs()) {
    const auto delay = wait_of(recorded_lifecycle(job));
    if (!delay || job.submit > split) continue;
    all.push_back(*delay);
    by_role[job.role].push_back(*delay);
  }
  if (all.empty()) {
    throw InputError(
        "scheduler.start_latency: found 'recorded', but the first half of the trace records no "
        "start times; expected a time such as 30s, or off");
  }

  std::vector<Time> latency(workload.jobs().size());
  Random random(seed, Stream::latency);
  for (JobId job = 0; job < latency.size(); ++job) {
    const Job& details = workload.jobs()[job];
    const std::vector<Time>& delays = by_role[details.role].empty() ? all : by_role[details.role];
    if (!details.preexisting) latency[job] = delays[random.below(delays.size())];
  }
  return latency;
}

std::vector<Time> constant_latency(const Workload& workload, Time latency) {
  std::vector<Time> all;
  all.reserve(workload.jobs().size());
  for (const Job& job : workload.jobs()) all.push_back(job.preexisting ? 0 : latency);
  return all;
}

std::vector<JobId> held_out_jobs(const Workload& workload, std::span<const JobId> jobs) {
  const Time split = calibration_split(workload);
  std::vector<JobId> later;
  std::ranges::copy_if(jobs, std::back_inserter(later),
                       [&](JobId job) { return workload.jobs()[job].submit > split; });
  return later;
}

CalibrationError calibration_error(const Workload& workload, const Lifecycles& simulated,
                                   std::span<const JobId> jobs) {
  const std::vector<JobId> later = held_out_jobs(workload, jobs);
  const std::vector<Time> recorded = Lifecycles(workload).sample(later, delay_of);
  const std::vector<Time> calibrated = simulated.sample(later, delay_of);
  return {stats_of(recorded), stats_of(calibrated),
          ks_distance(cumulative_counts(recorded), cumulative_counts(calibrated))};
}

}  // namespace berth
