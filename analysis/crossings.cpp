#include "analysis/crossings.hpp"

#include <algorithm>
#include <utility>

namespace berth {
namespace {

// The pairs of instances of different kinds, in all and under the same vertex of each level.
class PairCounter {
 public:
  explicit PairCounter(const Network& network) : network_(network), under_(network.size()) {}

  // With no `kind`, every instance is a kind of its own.
  void add(NodeId node, std::optional<NameId> kind, std::int64_t instances) {
    pairs_ += everywhere_.add(kind, instances);
    const PerLevel<Network::Vertex> path = network_.path(node);
    for (const Level level : kLevels) together_[level] += under_[path[level]].add(kind, instances);
  }

  void hold_for(Time span) {
    pair_time_ += static_cast<double>(pairs_) * static_cast<double>(span);
    for (const Level level : kLevels)
      apart_time_[level] +=
          static_cast<double>(pairs_ - together_[level]) * static_cast<double>(span);
  }

  Crossings over(Time horizon) const {
    Crossings crossings{.mean_pairs = pair_time_ / static_cast<double>(horizon)};
    for (const Level level : kLevels)
      crossings.share[level] = pair_time_ > 0 ? apart_time_[level] / pair_time_ : 0;
    return crossings;
  }

 private:
  class Census {
   public:
    // Returns the change in the number of pairs.
    std::int64_t add(std::optional<NameId> kind, std::int64_t instances) {
      const std::int64_t before = std::exchange(total_, total_ + instances);
      if (!kind) return (total_ * (total_ - 1) - before * (before - 1)) / 2;
      auto same = std::ranges::find(by_kind_, *kind, &Count::first);
      if (same == by_kind_.end()) same = by_kind_.insert(same, {*kind, 0});
      const std::int64_t others = before - same->second;
      same->second += instances;
      if (same->second == 0) by_kind_.erase(same);
      return instances * others;
    }

   private:
    using Count = std::pair<NameId, std::int64_t>;
    std::int64_t total_ = 0;
    std::vector<Count> by_kind_;
  };

  const Network& network_;
  Census everywhere_;
  std::vector<Census> under_;  // by vertex
  std::int64_t pairs_ = 0;
  PerLevel<std::int64_t> together_;
  double pair_time_ = 0;
  PerLevel<double> apart_time_;
};

}  // namespace

Crossings crossings_between_roles(const FinishedRun& run, const Network& network) {
  const Time horizon = horizon_of(run.result);
  PairCounter counter(network);
  const auto add = [&](const Holding& holding, std::int64_t sign) {
    counter.add(holding.placement->node, run.workload.shapes()[holding.shape].role,
                sign * holding.instances);
  };
  for (const std::vector<JobId>& jobs : jobs_by_app(run.workload)) {
    const std::vector<Holding> holdings = holdings_of(run.workload, run.result, jobs);
    for (std::size_t at = 0; at < holdings.size(); ++at) {
      add(holdings[at], 1);
      counter.hold_for((at + 1 < holdings.size() ? holdings[at + 1].time : horizon) -
                       holdings[at].time);
    }
    for (const Holding& holding : holdings) add(holding, -1);
  }
  return counter.over(horizon);
}

Crossings crossings_within_gangs(const FinishedRun& run, const Network& network) {
  const Time horizon = horizon_of(run.result);
  PairCounter counter(network);
  for (JobId job = 0; job < run.workload.jobs().size(); ++job) {
    if (run.workload.instance_count(run.workload.jobs()[job]) == 1) continue;
    for (const Attempt& attempt : run.result.attempts_of(job)) {
      for (const Placement& some : run.result.placements_of(attempt))
        counter.add(some.node, {}, some.count);
      counter.hold_for(attempt.end.value_or(horizon) - attempt.start);
      for (const Placement& some : run.result.placements_of(attempt))
        counter.add(some.node, {}, -some.count);
    }
  }
  return counter.over(horizon);
}

}  // namespace berth
