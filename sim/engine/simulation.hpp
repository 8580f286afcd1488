// All that an engine is made from.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "sim/model/fleet.hpp"
#include "sim/model/period.hpp"
#include "sim/model/settings.hpp"
#include "sim/model/workload.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

// A decision that cannot be carried out. The message names the scheduler.
class InvalidDecision : public InputError {
 public:
  using InputError::InputError;
};

class Observer;
class Scheduler;
class State;

struct SchedulerFactory {
  std::string title{};  // for messages, such as "the scheduler 'srtf'"

  // The state is that of the empty cluster, and outlives the scheduler.
  std::function<std::unique_ptr<Scheduler>(const State&)> make{};

  bool tells_users_apart = false;  // like jobs of two users must then be in different classes
  bool widens = false;  // it calls Actions::widen(), so jobs may hold out for the policy's nodes
};

// The cluster as a run finds it. A job that has waited since before then has a negative `submit`.
struct InitialState {
  struct Started {
    JobId job = 0;                // it must be preexisting
    std::vector<NodeId> nodes{};  // as for Actions::start(); none if it is suspended
    Time work_done = 0;
  };

  std::vector<Started> jobs{};
  std::vector<double> gpu_hours_by_user{};  // used before the run, for schedulers that share fairly
};

// What it refers to must outlive it. assemble() in policies/ makes one from names.
struct Simulation {
  static constexpr std::size_t kUsualScoreCacheBytes = std::size_t{512} << 20U;

  // Unless the fleet is pooled, its nodes must be within the limits of fleet.hpp, and jobs that
  // give only totals must have been through cut_to_nodes().
  std::shared_ptr<const Workload> workload;
  const Fleet& fleet;

  std::unique_ptr<PlacementPolicy> placement;
  std::unique_ptr<Estimator> estimator;
  SchedulerFactory scheduler;
  SchedulerSettings rules;
  std::vector<NodeId> tie_order;  // every node, the winner of equal scores first

  std::span<const Time> start_latency{};       // by job; empty for none
  std::span<const NodeChange> node_changes{};  // in order of time; a pooled fleet has none
  std::span<const FailingNode> failures{};     // nor has it these
  InitialState initial{};
  Coverage coverage{};  // all of the run is simulated, whatever this says
  Observer* observer = nullptr;

  // This changes the speed of a run, never its result.
  std::size_t score_cache_bytes = kUsualScoreCacheBytes;

  bool nodes_change() const { return !node_changes.empty() || !failures.empty(); }
};

}  // namespace berth
