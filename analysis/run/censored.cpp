#include "analysis/run/censored.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "analysis/lifecycle.hpp"

namespace berth {
namespace {

std::vector<Time> times_until(const CensoredTimes& times, Time horizon) {
  std::vector<Time> all = times.ended;
  for (const Time time : times.open) all.push_back(time + horizon);
  return all;
}

// Leaves those from the `first` largest, counted from 0, to the `last`; the largest first.
void keep_ranks(std::vector<Time>& times, std::int64_t first, std::int64_t last) {
  const auto end = times.begin() + std::min(last + 1, std::ssize(times));
  std::ranges::partial_sort(times, end, std::greater());
  times.erase(end, times.end());
  times.erase(times.begin(), times.begin() + first);
}

}  // namespace

TimeStats CensoredTimes::until(Time horizon) const { return stats_of(times_until(*this, horizon)); }

CensoredTimes censored_waits(const Workload& workload, const RunResult& result) {
  CensoredTimes waits;
  bool has_served = false;
  waits.ended.reserve(result.jobs.size());
  for (JobId id = 0; id < result.jobs.size(); ++id) {
    const Job& job = workload.jobs()[id];
    if (!arrives_in(result.coverage.totals, job)) continue;
    // A job is in the queue whenever it is not on its nodes.
    Time since = std::max<Time>(job.eligible(), 0);
    Time wait = 0;
    for (const Attempt& attempt : result.attempts_of(id))
      wait += attempt.start - std::exchange(since, attempt.end.value_or(result.end));
    if (result.was_served(id)) {
      has_served = true;
      if (wait > 0 || !job.preexisting) waits.ended.push_back(wait);
    } else if (const std::optional<Time>& cancelled = result.jobs[id].end) {
      waits.ended.push_back(wait + *cancelled - since);
    } else {
      waits.open.push_back(wait - since);
    }
  }
  // Where every job is preexisting and none queued, that is the best result, and not a missing one.
  if (has_served && waits.ended.empty() && waits.open.empty()) waits.ended.push_back(0);
  return waits;
}

CensoredTimes censored_completion_times(const Workload& workload, const RunResult& result) {
  CensoredTimes times;
  times.ended.reserve(result.jobs.size());
  for (JobId id = 0; id < result.jobs.size(); ++id) {
    const Job& job = workload.jobs()[id];
    const bool can_complete = job.duration || job.deletion;
    if (!can_complete || job.preexisting || !arrives_in(result.coverage.totals, job)) continue;
    if (const std::optional<Time>& end = result.jobs[id].end) {
      times.ended.push_back(*end - job.eligible());
      continue;
    }
    Time left = job.duration.value_or(0);
    for (const Attempt& attempt : result.attempts_of(id)) left -= attempt.work;
    times.open.push_back(left - job.eligible());
  }
  return times;
}

CensoredMean CensoredMean::of(const CensoredTimes& times) {
  __extension__ __int128 sum = 0;
  for (const Time time : times.ended) sum += time;
  for (const Time time : times.open) sum += time;
  return {static_cast<double>(sum), std::ssize(times.ended) + std::ssize(times.open),
          std::ssize(times.open)};
}

std::optional<double> CensoredMean::until(Time horizon) const {
  return ratio_of(sum + static_cast<double>(open) * static_cast<double>(horizon), count * kSecond);
}

CensoredPercentile CensoredPercentile::of(CensoredTimes times, std::int64_t percent) {
  const std::int64_t count = std::ssize(times.ended) + std::ssize(times.open);
  const std::int64_t above = count - nearest_rank(percent, count);
  // These stay above it even if every open time passes them.
  const std::int64_t always_above = std::max<std::int64_t>(above - std::ssize(times.open), 0);
  keep_ranks(times.ended, always_above, above);
  keep_ranks(times.open, 0, above);
  // The copy gives back the room of the rest.
  return {times, above - always_above};
}

std::optional<double> CensoredPercentile::until(Time horizon) const {
  std::vector<Time> times = times_until(candidates, horizon);
  if (above < 0 || above >= std::ssize(times)) return std::nullopt;
  std::ranges::nth_element(times, times.begin() + above, std::greater());
  return to_seconds(times[above]);
}

}  // namespace berth
