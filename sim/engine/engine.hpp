// The simulation itself. docs/model.md gives its rules.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/node_change.hpp"
#include "sim/model/result.hpp"
#include "sim/model/settings.hpp"
#include "sim/model/workload.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

class Observer;

struct Simulation {
  static constexpr std::size_t kUsualScoreCacheBytes = std::size_t{512} << 20U;

  // Unless the fleet is pooled, its nodes must be within the limits of fleet.hpp, and jobs that
  // give only totals must have been through cut_to_nodes().
  const Workload& workload;
  const Fleet& fleet;

  // The placement policy and the estimator may learn, so each run needs its own.
  PlacementPolicy& placement;
  const QueueOrder& queue;
  Estimator& estimator;
  SchedulerSettings rules{};

  std::span<const Time> start_latency{};  // by job; empty for none

  // Changes the speed of a run, never its result.
  std::size_t score_cache_bytes = kUsualScoreCacheBytes;

  // Every node, in the order that `ties: shuffled` is to have; empty to draw it from the seed.
  std::span<const NodeId> shuffled_nodes{};

  Observer* observer = nullptr;

  // In order of time. A pooled fleet has none.
  std::span<const NodeChange> node_changes{};

  // Asked after each instant, with the jobs' records so far. If it says so, the run ends there.
  std::function<bool(Time now, const RunResult& so_far)> should_abandon{};

  bool can_evict() const { return !node_changes.empty() || rules.may_preempt(); }
};

// Every node, the winner of equal scores first.
std::vector<NodeId> tie_order(const Simulation& simulation);

// Throws InputError if the simulated time passes what can be counted.
RunResult simulate(const Simulation& simulation);

}  // namespace berth
