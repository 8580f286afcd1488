// Makes a simulation from the names of its policies. Runs, tests and benchmarks all come this way.
#pragma once

#include <memory>
#include <span>

#include "policies/registry.hpp"
#include "sim/engine/simulation.hpp"

namespace berth {

// All of it must outlive the simulation.
struct SimulationInputs {
  const Workload& workload;
  const Fleet& fleet;
  const Workload* source = nullptr;  // what the workload was drawn from, if it is inflated
  std::span<const Time> start_latency{};
  std::span<const NodeChange> node_changes{};
  std::span<const FailingNode> failures{};

  // Every node, in the order that `ties: shuffled` is to have; empty to draw it from the seed.
  std::span<const NodeId> shuffled_nodes{};
};

// The workload as it will be placed, under the same job ids. It shares `workload`, without owning
// it, if no job has to be cut.
std::shared_ptr<const Workload> placed_workload(const SchedulerSpec& spec, const Workload& workload,
                                                const Fleet& fleet);

// Every policy is made for the placed workload, and never sees the uncut one.
Simulation assemble(const SchedulerSpec& spec, const SimulationInputs& inputs, Backend backend);

}  // namespace berth
