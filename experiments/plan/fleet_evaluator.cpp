#include "experiments/plan/fleet_evaluator.hpp"

#include <algorithm>
#include <utility>

#include "base/threads.hpp"
#include "experiments/plan/pool_use.hpp"

namespace berth::plan {
namespace {

std::vector<std::vector<std::uint32_t>> racks_by_pool(const Fleet& fleet) {
  std::vector<std::set<std::uint32_t>> sets(fleet.types.size());
  for (const Node& node : fleet.nodes) {
    if (node.location) sets[node.type].insert(node.location->rack);
  }
  std::vector<std::vector<std::uint32_t>> racks;
  racks.reserve(sets.size());
  for (const auto& set : sets) racks.emplace_back(set.begin(), set.end());
  return racks;
}

constexpr double kMinTrials = 12;

// About the same work for any trace, between these limits.
std::size_t spare_trials(const Problem& problem, double effort) {
  constexpr double kJobsToReplay = 300'000;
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

FleetEvaluator::FleetEvaluator(const Problem& problem, int threads,
                               std::function<void(std::size_t)> on_fleet)
    : problem_(problem), threads_(threads), on_fleet_(std::move(on_fleet)) {
  if (!problem.spec->survives_rack) return;
  // A pool's first rack may be shared with the pool before, so its second is the likelier to be
  // full.
  for (std::size_t pool = 0; pool < problem.spec->pools.size(); ++pool)
    critical_losses_.push_back({0, pool, 1});
}

std::optional<Case> FleetEvaluator::case_of(const Record& record, const CriticalLoss& critical) {
  const std::vector<std::uint32_t>& racks = record.racks[critical.pool];
  if (racks.empty()) return std::nullopt;
  return Case{critical.seed, RackLoss{racks[std::min(critical.position, racks.size() - 1)],
                                      record.busiest[critical.seed][critical.pool]}};
}

// Each pool's turn comes early, since its racks tend to fail or pass together.
std::vector<FleetEvaluator::CriticalLoss> FleetEvaluator::every_loss(const Record& record) const {
  std::vector<CriticalLoss> all;
  for (std::size_t seed = 0; seed < record.busiest.size(); ++seed) {
    for (std::size_t pool = 0; pool < record.racks.size(); ++pool) {
      for (std::size_t position = 0; position < record.racks[pool].size(); ++position)
        all.push_back({seed, pool, position});
    }
  }
  std::ranges::stable_sort(all, {}, &CriticalLoss::position);
  return all;
}

const Outcome& FleetEvaluator::outcome_of(const Counts& counts, Record& record,
                                          const Case& circumstances) const {
  if (const auto known = record.outcomes.find(circumstances); known != record.outcomes.end())
    return known->second;
  const Trial trial = run_trial(problem_, counts, circumstances, Depth::until_failure);
  if (problem_.spec->survives_rack && !circumstances.loss && trial.outcome.serves) {
    record.racks = racks_by_pool(trial.run.fleet);
    std::vector<Time>& busiest = record.busiest.emplace_back();
    for (const PoolUse& use : use_by_pool(trial.run)) busiest.push_back(use.busiest);
  }
  return record.outcomes[circumstances] = trial.outcome;
}

FleetEvaluator::Finding FleetEvaluator::run_cases(const Counts& counts, Record& record) const {
  Finding finding;
  const auto serves = [&](const Case& circumstances) {
    const Outcome& outcome = outcome_of(counts, record, circumstances);
    if (!outcome.serves || (!outcome.meets && !finding.failure)) finding = {outcome, circumstances};
    return outcome.serves;
  };
  for (std::size_t seed = 0; seed < problem_.subjects.size(); ++seed) {
    if (!serves({seed})) return finding;
  }
  for (const CriticalLoss& critical : critical_losses_) {
    if (const auto loss = case_of(record, critical); loss && !serves(*loss)) break;
  }
  return finding;
}

Outcome FleetEvaluator::evaluate(const Counts& counts) {
  if (tried_.insert(counts).second && on_fleet_) on_fleet_(tried_.size());
  evaluated_.insert(counts);
  return run_cases(counts, records_[counts]).outcome;
}

void FleetEvaluator::expect(std::span<const Counts> fleets) {
  if (threads_ == 1 || fleets.empty() || evaluated_.contains(fleets.front())) return;
  std::vector<std::pair<const Counts*, Record*>> batch;
  for (const Counts& counts : fleets) {
    if (std::ssize(batch) < threads_ && evaluated_.insert(counts).second)
      batch.emplace_back(&counts, &records_[counts]);
  }
  sweep::for_each_index(batch.size(), threads_, [&](std::size_t index) {
    run_cases(*batch[index].first, *batch[index].second);
  });
}

bool FleetEvaluator::survives_every_loss(const Counts& counts) {
  Record& record = records_.at(counts);
  const std::vector<CriticalLoss> all = every_loss(record);
  const std::vector<Case> cases = losses_of(counts);
  for (std::size_t next = 0; next < all.size(); ++next) {
    if (threads_ > 1 && !record.outcomes.contains(cases[next])) {
      std::vector<Outcome> outcomes(std::min<std::size_t>(threads_, all.size() - next));
      sweep::for_each_index(outcomes.size(), threads_, [&](std::size_t index) {
        outcomes[index] =
            run_trial(problem_, counts, cases[next + index], Depth::until_failure).outcome;
      });
      for (std::size_t index = 0; index < outcomes.size(); ++index)
        record.outcomes[cases[next + index]] = outcomes[index];
    }
    if (outcome_of(counts, record, cases[next]).meets) continue;
    critical_losses_.insert(critical_losses_.begin(), all[next]);
    evaluated_.clear();
    return false;
  }
  return true;
}

std::vector<Case> FleetEvaluator::losses_of(const Counts& counts) const {
  const Record& record = records_.at(counts);
  std::vector<Case> cases;
  for (const CriticalLoss& critical : every_loss(record)) {
    if (const auto loss = case_of(record, critical)) cases.push_back(*loss);
  }
  return cases;
}

std::optional<Case> FleetEvaluator::failure_of(const Counts& counts) {
  return run_cases(counts, records_[counts]).failure;
}

Found solve(const Problem& problem, FleetEvaluator& evaluator, double effort) {
  if (!problem.bound.cost) return {.nearest = problem.ceilings, .is_exhaustive = true};
  SearchPlan plan{problem.bound.space, problem.start, problem.ceilings, partners_of(problem),
                  spare_trials(problem, effort)};
  // A run in which jobs cannot outlast the failures is long, and longer with each node.
  if (!problem.spec->scenario.cluster.failures.empty())
    plan.last_trials = static_cast<std::size_t>(kMinTrials * effort);
  while (true) {
    Found found = search(plan, evaluator);
    if (!found.counts || evaluator.survives_every_loss(*found.counts)) return found;
    plan.start = *found.counts;
  }
}

}  // namespace berth::plan
