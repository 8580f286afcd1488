// Waits and completion times for comparing runs. A run's own figures have none for a job that it
// never served, so serving fewer jobs could improve them. Here such a job waits until it was
// cancelled, or else until a horizon: the end of the longest run compared.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/distribution.hpp"
#include "sim/model/result.hpp"

namespace berth {

// Times of which some go on for as long as the run does.
struct CensoredTimes {
  std::vector<Time> ended{};
  std::vector<Time> open{};  // less the horizon

  TimeStats until(Time horizon) const;
};

// Of the jobs that the result's figures cover. A preexisting job has a wait if it queued at all. A
// batch job that was not served completes once it has done the rest of its work after the horizon.
CensoredTimes censored_waits(const Workload& workload, const RunResult& result);
CensoredTimes censored_completion_times(const Workload& workload, const RunResult& result);

// The following keep one statistic for any horizon, without keeping every job's time. They
// give seconds, and nothing if there are no jobs.

struct CensoredMean {
  double sum = 0;  // of all the times, less the horizon for each open one
  std::int64_t count = 0;
  std::int64_t open = 0;

  static CensoredMean of(const CensoredTimes& times);
  std::optional<double> until(Time horizon) const;
};

struct CensoredPercentile {
  CensoredTimes candidates{};
  std::int64_t above = 0;  // how many of them it leaves above it

  static CensoredPercentile of(CensoredTimes times, std::int64_t percent);
  std::optional<double> until(Time horizon) const;
};

}  // namespace berth
