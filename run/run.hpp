// The inputs of one simulation and, once a Simulator has finished it, its results.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/run/figures.hpp"
#include "analysis/run/inflation.hpp"
#include "policies/registry.hpp"
#include "run/results/topics.hpp"
#include "scenario/scenario.hpp"
#include "sim/model/fleet.hpp"

namespace berth {

struct Run {
  Scenario scenario{};
  std::shared_ptr<const Trace> trace{};
  std::shared_ptr<const Trace> source{};  // what `trace` was inflated from, if it was
  Fleet fleet{};
  std::vector<NodeId> shuffled_nodes{};      // if a published stream has drawn their order
  std::string others_sha256{};               // of the scenario's other inputs, joined by bars
  std::string nodes_sha256{};                // empty unless the fleet is from a file
  std::shared_ptr<const Workload> placed{};  // the jobs, cut to the nodes if need be
  std::vector<NodeChange> node_changes{};    // the planned ones, in order of time
  std::vector<FailingNode> failures{};
  std::vector<Time> latency{};  // by job; empty if it is off
  Coverage coverage{};
  std::int64_t foreknown_jobs = 0;  // whose real durations the scheduler is told

  // The results.
  std::vector<Time> estimates{};  // by job; kForever for one that got none
  RunResult result{};
  RunFigures figures{};
  std::optional<InflationCurve> inflation{};
  TopicFigures topics{};
  std::vector<std::string> warnings{};

  // The jobs as the trace has them; and as they were placed, under the same ids.
  const Workload& workload() const { return trace->workload; }
  const Workload& placed_workload() const { return *placed; }

  // Whether it has start latency that was drawn from the trace.
  bool is_calibrated() const { return scenario.scheduler.recorded_latency && !latency.empty(); }

  RunRecords records() const { return {workload(), fleet, result, latency, is_calibrated()}; }

  // What its scheduler knew that no real one can, if anything.
  std::optional<std::string_view> foreknowledge() const;

  Provenance provenance() const;

  // The keys of `provenance` whose hash is not the one that the scenario was stored with.
  std::vector<std::string> changed_inputs() const {
    return scenario.provenance.changed_in(provenance());
  }

  // What a reader of its figures must know, such as that the data is synthetic.
  std::vector<std::string> caveats() const;
  // How many jobs were still pending when the trace was taken.
  std::int64_t estimated_run_times() const;
};

}  // namespace berth
