#include "experiments/plan/solve.hpp"

#include <algorithm>

namespace berth::plan {
namespace {

// About the same work for any trace, between these limits.
std::size_t spare_trials(const Problem& problem, double effort) {
  constexpr double kJobsToReplay = 300'000;
  constexpr double kMinTrials = 12;
  constexpr double kMaxTrials = 3'000;
  double jobs = 1;
  for (const auto& subject : problem.subjects)
    jobs += static_cast<double>(subject->arrivals.size());
  return static_cast<std::size_t>(std::clamp(kJobsToReplay / jobs, kMinTrials, kMaxTrials) *
                                  effort);
}

// Pools with no job in common can still be traded if a target lets them share its misses or its
// sum.
std::vector<PoolSet> partners_of(const Problem& problem) {
  const std::size_t pools = problem.spec->pools.size();
  const bool is_shared = std::ranges::any_of(problem.targets, [](const Target& target) {
    return !target.role && !(target.is_job_time() && target.statistic == "max");
  });
  std::vector partners(pools, PoolSet(pools, is_shared));
  for (const auto& subject : problem.subjects) {
    for (const Item& item : subject->items.all()) {
      for (std::size_t pool = 0; pool < pools; ++pool) {
        if (item.pools[pool]) add_to(partners[pool], item.pools);
      }
    }
  }
  return partners;
}

}  // namespace

Found solve(const Problem& problem, FleetEvaluator& evaluator, double effort) {
  if (!problem.bound.cost) return {.nearest = problem.ceilings, .is_exhaustive = true};
  SearchPlan plan{problem.bound.space, problem.start, problem.ceilings, partners_of(problem),
                  spare_trials(problem, effort)};
  while (true) {
    Found found = search(plan, evaluator);
    if (!found.counts || evaluator.survives_every_loss(*found.counts)) return found;
    plan.start = *found.counts;
  }
}

}  // namespace berth::plan
