#include "run/run.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/version.hpp"
#include "cuda/backend.hpp"
#include "io/files/sha256.hpp"
#include "policies/assemble.hpp"
#include "run/apply_rewrites.hpp"
#include "run/inflation.hpp"
#include "run/inputs.hpp"
#include "run/node_changes.hpp"
#include "run/results/rewrite_figures.hpp"
#include "run/rules.hpp"
#include "run/warnings.hpp"
#include "sim/engine/engine.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

std::vector<Time> start_latency(const SchedulerSpec& spec, const Workload& workload) {
  if (spec.recorded_latency) return draw_recorded_latency(workload, spec.rules.seed);
  return spec.constant_latency ? constant_latency(workload, *spec.constant_latency)
                               : std::vector<Time>{};
}

std::string hashes_of(std::span<const std::filesystem::path> files) {
  std::string hashes;
  for (const std::filesystem::path& file : files)
    hashes += (hashes.empty() ? "" : "|") + sha256(*open_file(file));
  return hashes;
}

void add_warnings(Run& run, const std::vector<std::string>& lines, const Warn& warn) {
  if (!warn) return;
  for (const std::string& line : lines) warn(run.warnings.emplace_back(line));
}

}  // namespace

std::vector<std::string> Run::caveats() const {
  std::vector<std::string> all;
  if (trace->synthetic) all.emplace_back("Synthetic data");
  if (trace->format == "dlrm" || std::ranges::count(trace->parts, "dlrm", &TracePart::format) > 0)
    all.emplace_back("Assumed fleet: the DLRM trace has no node list");
  if (scenario.scheduler.recorded_latency) all.emplace_back("Start latency is calibrated");
  return all;
}

Provenance Run::provenance() const {
  return {std::string(version()), trace->sha256, nodes_sha256, others_sha256};
}

Run prepare_run(Scenario scenario, std::shared_ptr<const Trace> trace, const Warn& warn) {
  Run run{.scenario = std::move(scenario), .trace = std::move(trace)};
  const SchedulerSpec& spec = run.scenario.scheduler;
  add_warnings(run, run.trace->warnings, warn);
  NodeFile nodes = load_fleet(run.scenario.cluster);
  add_warnings(run, nodes.warnings, warn);
  run.fleet = std::move(nodes.fleet);
  run.nodes_sha256 = nodes.sha256;
  for (NodeType& type : run.fleet.types) {
    accept_workloads(type, *run.trace);
    label_for_rewrites(type, run.scenario.workload);
  }
  if (spec.rules.locality && !run.fleet.has_racks()) {
    throw InputError(
        "scheduler.locality: needs racks, and the node list has none; expected `cluster.topology`");
  }
  if (const auto& inflate = run.scenario.workload.inflate) inflate_trace(run, *inflate);
  run.others_sha256 = hashes_of(run.scenario.other_inputs);
  resolve_rules(run);
  run.node_changes = node_changes_of(run);
  run.placed = placed_workload(spec, run.workload(), run.fleet);
  run.latency = start_latency(spec, run.workload());
  if (!warn) return run;
  add_warnings(run, warnings_before(run), warn);
  return run;
}

void simulate_run(Run& run, Backend backend, const Warn& warn, Observer* observer,
                  const ShouldAbandon& should_abandon) {
  const SchedulerSpec& spec = run.scenario.scheduler;
  const Workload* source = run.source ? &run.source->workload : nullptr;
  Simulation simulation = assemble(
      spec,
      {run.placed_workload(), run.fleet, source, run.latency, run.node_changes, run.shuffled_nodes},
      backend);
  simulation.observer = observer;
  // Its warnings are not kept with the run, whose files are the same on every back end.
  cuda::accelerate(*simulation.placement, backend, run.placed_workload().shapes().size(), warn);
  Engine engine(std::move(simulation));
  while (should_abandon && engine.step()) {
    run.is_abandoned = should_abandon(engine.state());
    if (run.is_abandoned) return;
  }
  run.result = std::move(engine).finish();
  if (const auto& inflate = run.scenario.workload.inflate; inflate && source != nullptr) {
    const TypicalPods typical(run.fleet, *placed_workload(spec, *source, run.fleet));
    run.inflation =
        inflation_curve(run.placed_workload(), run.fleet, run.result, typical, inflate->load);
  }
  run.figures =
      figures_of({run.workload(), run.fleet, run.result, run.latency, spec.recorded_latency});
  run.topics = measure_topics(run);
  if (run.trace->rewrite_log && run.measures_rewrites)
    run.topics.rewrites = measure_rewrites(run, backend);
  add_warnings(run, warnings_after(run), warn);
}

Run run_scenario(Scenario scenario, std::shared_ptr<const Trace> trace, Backend backend,
                 const Warn& warn) {
  Run run = prepare_run(std::move(scenario), std::move(trace), warn);
  simulate_run(run, backend, warn, nullptr);
  return run;
}

}  // namespace berth
