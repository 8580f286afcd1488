#include "analysis/evictions.hpp"

#include <utility>
#include <vector>

namespace berth {

EvictionFigures eviction_figures(const Workload& workload, const RunResult& result) {
  EvictionFigures figures;
  std::vector<Time> times;
  std::vector<Time> waits;
  times.reserve(result.evictions.size());
  for (const Eviction& eviction : result.evictions) {
    ++(eviction.cause == EvictionCause::failure ? figures.by_failure : figures.by_preemption);
    figures.jobs += &eviction == result.evictions_of(eviction.job).data() ? 1 : 0;
    times.push_back(eviction.end);
    const JobRecord& record = result.jobs[eviction.job];
    const Time gave_up =
        record.state == JobState::dropped ? eviction.end : record.end.value_or(result.end);
    const Time queued = eviction.restart.value_or(gave_up) - eviction.end;
    if (eviction.restart) {
      waits.push_back(queued);
    } else {
      ++figures.never_restarted;
    }
    const double per_time =
        static_cast<double>(workload.total_request(workload.jobs()[eviction.job]).gpu) /
        (kWholeGpu * kHour);
    figures.lost_gpu_hours += per_time * static_cast<double>(eviction.lost);
    figures.queued_gpu_hours += per_time * static_cast<double>(queued);
  }
  figures.wait = stats_of(std::move(waits));
  figures.so_far = count_over_time(std::move(times), {});
  return figures;
}

ClosedNodes closed_nodes(std::span<const NodeChange> changes, std::size_t nodes, Time end) {
  ClosedNodes closed;
  std::vector<std::int32_t> closures(nodes);
  std::vector<Time> closings;
  std::vector<Time> openings;
  for (const NodeChange& change : changes) {
    if (change.time > end) break;
    const double hours_left = static_cast<double>(end - change.time) / kHour;
    closed.outages += change.kind == NodeChange::Kind::fail ? 1 : 0;
    if (change.kind != NodeChange::Kind::open && closures[change.node]++ == 0) {
      closings.push_back(change.time);
      closed.node_hours += hours_left;
    } else if (change.kind == NodeChange::Kind::open && --closures[change.node] == 0) {
      openings.push_back(change.time);
      closed.node_hours -= hours_left;
    }
  }
  closed.count = count_over_time(std::move(closings), std::move(openings));
  return closed;
}

}  // namespace berth
