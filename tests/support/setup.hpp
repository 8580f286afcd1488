// A whole simulation as one value, for tests and benchmarks to build in code.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "policies/registry.hpp"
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

  // Adds a job of `count` like instances.
  JobId add(Job job, const Shape& shape, std::int32_t count = 1,
            std::int32_t max_per_node = kNoDensityCap) {
    const Task task{workload.intern(shape), count, max_per_node};
    return workload.add_job(std::move(job), {&task, 1});
  }

  std::unique_ptr<PlacementPolicy> make_policy() const {
    const PlacementInfo& info = built_in_policies()->placement(placement);
    ParameterValues values = presets_of(info.parameters);
    for (const auto& [name, value] : parameters) {
      values.numbers.at(std::ranges::find(info.parameters, name, &Parameter::name) -
                        info.parameters.begin()) = value;
    }
    if (!listed_names.empty()) values.names = listed_names;
    return info.make({values, fleet, workload, workload}, backend);
  }

  template <class Simulator>
  RunResult run_with(Simulator simulator) const {
    const auto policy = make_policy();
    const auto order = built_in_policies()->queue(queue).make(workload);
    const auto durations = find_estimator(estimator).make(workload);
    return simulator(Simulation{.workload = workload,
                                .fleet = fleet,
                                .placement = *policy,
                                .queue = *order,
                                .estimator = *durations,
                                .rules = rules,
                                .start_latency = start_latency,
                                .score_cache_bytes = score_cache_bytes,
                                .node_changes = node_changes});
  }

  RunResult run() const { return run_with(simulate); }
};

}  // namespace berth::testing
