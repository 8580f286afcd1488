// A whole simulation as one value, for tests and benchmarks to build in code.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "policies/assemble.hpp"
#include "sim/engine/engine.hpp"

namespace berth::testing {

struct Setup {
  Workload workload{};
  Fleet fleet{};
  SchedulerSettings rules{};
  std::string placement = "first-fit";
  std::string queue = "fifo";
  std::string estimator = "oracle";
  Backend backend = Backend::simd;
  std::vector<Time> start_latency{};
  std::size_t score_cache_bytes = Simulation::kUsualScoreCacheBytes;
  std::map<std::string_view, double> parameters{};  // of the placement policy, if not the presets
  std::vector<std::string> listed_names{};          // likewise
  std::vector<NodeChange> node_changes{};
  std::vector<FailingNode> failures{};
  std::string kind{kQueueKind};
  std::optional<ParameterValues> kind_parameters{};  // if not the presets

  // Adds a job of `count` like instances.
  JobId add(Job job, const Shape& shape, std::int32_t count = 1,
            std::int32_t max_per_node = kNoDensityCap) {
    const Task task{workload.intern(shape), count, max_per_node};
    return workload.add_job(std::move(job), {&task, 1});
  }

  const PlacementInfo& placement_info() const {
    return *std::ranges::find(placement_policies(), placement, &PlacementInfo::name);
  }

  ParameterValues placement_values() const {
    const std::vector<Parameter>& known = placement_info().parameters;
    ParameterValues values = presets_of(known);
    for (const auto& [name, value] : parameters)
      values.numbers.at(std::ranges::find(known, name, &Parameter::name) - known.begin()) = value;
    if (!listed_names.empty()) values.names = listed_names;
    return values;
  }

  std::unique_ptr<PlacementPolicy> make_policy() const {
    return placement_info().make({placement_values(), fleet, workload, workload}, backend);
  }

  SchedulerSpec spec() const {
    const ParameterValues presets = presets_of(built_in_policies()->kind(kind).parameters);
    return {
        kind, kind_parameters.value_or(presets), queue, estimator, placement, placement_values(),
        rules};
  }

  // It refers to this setup.
  Simulation simulation() const {
    Simulation made = assemble(
        spec(), {workload, fleet, nullptr, start_latency, node_changes, failures}, backend);
    made.score_cache_bytes = score_cache_bytes;
    return made;
  }

  RunResult run() const { return Engine(simulation()).finish(); }
};

}  // namespace berth::testing
