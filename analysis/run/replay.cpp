#include "analysis/run/replay.hpp"

#include <algorithm>
#include <numeric>

namespace berth {

std::vector<Holding> holdings_of(const Workload& workload, const RunResult& result,
                                 std::span<const JobId> jobs) {
  std::vector<Holding> all;
  all.reserve(2 * jobs.size());
  for (const JobId job : jobs) {
    const auto tasks = workload.tasks(workload.jobs()[job]);
    for (const Attempt& attempt : result.attempts_of(job)) {
      if (attempt.end == attempt.start) continue;
      for (const Placement& placement : result.placements_of(attempt)) {
        const ShapeId shape = tasks[placement.task].shape;
        all.push_back({attempt.start, &placement, shape, placement.count});
        if (attempt.end) all.push_back({*attempt.end, &placement, shape, -placement.count});
      }
    }
  }
  // Stable, so that sums of floating-point numbers are the same with any library.
  std::ranges::stable_sort(all, {}, &Holding::time);
  return all;
}

std::vector<Holding> holdings_of(const Workload& workload, const RunResult& result) {
  std::vector<JobId> jobs(workload.jobs().size());
  std::iota(jobs.begin(), jobs.end(), 0);
  return holdings_of(workload, result, jobs);
}

std::vector<std::vector<JobId>> jobs_by_app(const Workload& workload) {
  std::vector<std::vector<JobId>> apps(workload.apps.size());
  for (JobId job = 0; job < workload.jobs().size(); ++job) {
    if (const NameId app = workload.jobs()[job].app; app != kNoName) apps[app].push_back(job);
  }
  return apps;
}

void NodeCondition::apply(const NodeChange& change) {
  using Kind = NodeChange::Kind;
  const bool opens = change.kind == Kind::open;
  const Kind kind = opens ? change.ends : change.kind;
  (kind == Kind::absent ? absent : kind == Kind::drain ? drained : failed) += opens ? -1 : 1;
}

}  // namespace berth
