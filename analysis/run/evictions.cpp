#include "analysis/run/evictions.hpp"

#include <utility>
#include <vector>

namespace berth {

StopFigures stop_figures(const Workload& workload, const RunResult& result, Stops stops) {
  StopFigures figures;
  std::vector<Time> times;
  std::vector<Time> waits;
  for (JobId last = kNoJob; const Attempt& attempt : result.attempts) {
    if (!attempt.was_stopped() || attempt.was_evicted() != (stops == Stops::evictions)) continue;
    if (!result.coverage.totals.contains(attempt.end.value_or(0))) continue;
    ++figures.total;
    figures.by_failure += attempt.cause == EndCause::failure ? 1 : 0;
    figures.jobs += std::exchange(last, attempt.job) != attempt.job ? 1 : 0;
    times.push_back(attempt.end.value_or(0));
    const Time queued = result.wait_after(attempt);
    if (result.restart_after(attempt)) {
      waits.push_back(queued);
    } else {
      ++figures.never_restarted;
    }
    const double per_time =
        static_cast<double>(workload.total_request(workload.jobs()[attempt.job]).gpu) /
        (kWholeGpu * kHour);
    figures.lost_gpu_hours += per_time * static_cast<double>(attempt.lost);
    figures.queued_gpu_hours += per_time * static_cast<double>(queued);
  }
  figures.wait = stats_of(std::move(waits));
  figures.so_far = count_over_time(std::move(times), {});
  return figures;
}

ClosedNodes closed_nodes(std::span<const NodeChange> changes, std::size_t nodes,
                         const RunResult& result) {
  const Period& counted = result.coverage.totals;
  ClosedNodes closed;
  std::vector<std::int32_t> closures(nodes);
  std::vector<Time> closings;
  std::vector<Time> openings;
  for (const NodeChange& change : changes) {
    if (change.time > result.end) break;
    const double hours_left =
        static_cast<double>(result.totalled().overlap(change.time, kForever)) / kHour;
    closed.outages +=
        change.kind == NodeChange::Kind::fail && counted.contains(change.time) ? 1 : 0;
    if (change.kind != NodeChange::Kind::open && closures[change.node]++ == 0) {
      closings.push_back(change.time);
      closed.node_hours += hours_left;
    } else if (change.kind == NodeChange::Kind::open && --closures[change.node] == 0) {
      openings.push_back(change.time);
      closed.node_hours -= hours_left;
    }
  }
  closed.count = count_over_time(std::move(closings), std::move(openings));
  closed.peak = peak_of(closed.count, counted);
  return closed;
}

}  // namespace berth
