// The measures of one job, the same whether its times were recorded or simulated.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/distribution.hpp"
#include "sim/model/result.hpp"

namespace berth {

struct Lifecycle {
  std::optional<Time> eligible{};  // none if preexisting, which leaves it out of run times
  std::optional<Time> start{};
  std::optional<Time> finish{};
  bool submit_is_lost = false;  // which leaves it out of waits
  bool finish_is_lost = false;  // which leaves it out of concurrency
  Time latency = 0;
  Time requeued = 0;  // after evictions and suspensions, which is waiting and no run time
  std::optional<Time> duration{};  // where the trace states it apart from the start and finish
};

Lifecycle recorded_lifecycle(const Job& job);

// All its time in the queue. A preexisting job has a wait only if it was put back there.
inline std::optional<Time> wait_of(const Lifecycle& job) {
  if (!job.start || job.submit_is_lost || (!job.eligible && job.requeued == 0)) return std::nullopt;
  return std::max<Time>(*job.start - job.eligible.value_or(0), 0) + job.requeued;
}

// What compares with a recorded scheduling delay.
inline std::optional<Time> delay_of(const Lifecycle& job) {
  const auto wait = wait_of(job);
  return wait ? std::optional(*wait + job.latency) : std::nullopt;
}

inline std::optional<Time> completion_time_of(const Lifecycle& job) {
  return job.eligible && job.finish ? std::optional(*job.finish - *job.eligible) : std::nullopt;
}

inline std::optional<Time> runtime_of(const Lifecycle& job) {
  if (!job.eligible) return std::nullopt;
  if (job.duration || !job.start || !job.finish) return job.duration;
  return std::max<Time>(*job.finish - *job.start - job.latency - job.requeued, 0);
}

using Measure = std::optional<Time> (*)(const Lifecycle&);

// The lifecycles of a workload's jobs, read on demand. Keeps references to its arguments.
class Lifecycles {
 public:
  explicit Lifecycles(const Workload& workload) : workload_(workload) {}
  Lifecycles(const Workload& workload, const RunResult& result, std::span<const Time> latency)
      : workload_(workload), result_(&result), latency_(latency) {}

  Lifecycle operator[](JobId job) const;

  // Over those of `jobs` that have the measure.
  std::vector<Time> sample(std::span<const JobId> jobs, Measure measure) const;
  StepCurve concurrency(std::span<const JobId> jobs) const;

 private:
  const Workload& workload_;
  const RunResult* result_ = nullptr;  // null for the trace as recorded
  std::span<const Time> latency_;
};

struct NamedGroup {
  std::string name{};
  std::vector<JobId> jobs{};
};

// Jobs that are reported together.
struct JobGroup {
  std::optional<NameId> role{};  // none for all jobs
  std::vector<JobId> jobs{};
};

// Whether the job's own figures belong to the period.
inline bool arrives_in(const Period& period, const Job& job) {
  return period.contains(std::max<Time>(job.eligible(), 0));
}

std::vector<JobId> arriving_in(const Period& period, const Workload& workload,
                               std::vector<JobId> jobs);

// All jobs, and then those of each role that has a name and any jobs, by name.
std::vector<JobGroup> group_by_role(const Workload& workload);

}  // namespace berth
