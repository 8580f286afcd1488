#include "run/simulator.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "analysis/mining/divert.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cuda/backend.hpp"
#include "io/files/sha256.hpp"
#include "policies/assemble.hpp"
#include "run/coverage.hpp"
#include "run/estimates.hpp"
#include "run/inflation.hpp"
#include "run/inputs.hpp"
#include "run/resolve.hpp"
#include "run/warnings.hpp"
#include "sim/model/feasibility.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

// Returns its warnings.
std::vector<std::string> set_start_latency(Run& run) {
  const SchedulerSpec& spec = run.scenario.scheduler;
  if (spec.constant_latency) run.latency = constant_latency(run.workload(), *spec.constant_latency);
  if (!spec.recorded_latency) return {};
  RecordedLatency drawn = draw_recorded_latency(run.workload(), spec.rules.seed);
  run.latency = std::move(drawn.by_job);
  if (!drawn.batch_jobs_queued) return {};
  return {
      "scheduler.start_latency: the recorded delays of the batch jobs are queueing, which the run "
      "works out itself, so they get no start latency"};
}

// Adds the labels by which the request rewrites steer jobs.
void label_for_rewrites(NodeType& type, const WorkloadSpec& workload) {
  for (const WorkloadSpec& part : workload.parts) label_for_rewrites(type, part);
  if (!workload.rewrites.divert) return;
  if (const auto& pool = workload.rewrites.divert->pool) label_for_diversion(type, *pool);
}

std::string hashes_of(std::span<const std::filesystem::path> files) {
  std::string hashes;
  for (const std::filesystem::path& file : files)
    hashes += (hashes.empty() ? "" : "|") + sha256(*open_file(file));
  return hashes;
}

}  // namespace

Backend backend_named(std::string_view name) {
  if (name == "auto") return Backend::automatic;
  if (name == "scalar") return Backend::scalar;
  if (name == "simd") return Backend::simd;
  if (name == "cuda") {
    if (const auto reason = cuda::why_unusable()) throw InputError("--backend cuda: " + *reason);
    return Backend::cuda;
  }
  throw InputError(fmt::format("--backend: found {}, expected auto, scalar, simd or cuda{}",
                               in_quotes(name), did_you_mean(name, kBackendNames)));
}

Simulator::Simulator(Scenario scenario, std::shared_ptr<const Trace> trace,
                     SimulatorOptions options)
    : options_(std::move(options)), run_(std::make_unique<Run>()) {
  Run& run = *run_;
  // A mistake in the fleet is told before the wait for a large trace.
  NodeFile nodes = load_fleet(scenario.cluster);
  run.trace =
      trace ? std::move(trace) : std::make_shared<const Trace>(load_trace(scenario.workload));
  run.scenario = std::move(scenario);
  const SchedulerSpec& spec = run.scenario.scheduler;
  add_warnings(run.trace->warnings);
  add_warnings(nodes.warnings);
  run.fleet = std::move(nodes.fleet);
  run.nodes_sha256 = nodes.sha256;
  for (NodeType& type : run.fleet.types) {
    accept_workloads(type, *run.trace);
    label_for_rewrites(type, run.scenario.workload);
  }
  alias_models(run.fleet, run.workload());
  if (spec.rules.locality && !run.fleet.has_racks()) {
    throw InputError(
        "scheduler.locality: needs racks, and the node list has none; expected `cluster.topology`");
  }
  if (const auto& inflate = run.scenario.workload.inflate) inflate_trace(run, *inflate);
  run.others_sha256 = hashes_of(run.scenario.other_inputs);
  resolve_rules(run);
  resolve_node_changes(run);
  run.placed = placed_workload(spec, run.workload(), run.fleet);
  add_warnings(set_start_latency(run));
  run.foreknown_jobs = count_foreknown(spec, run.workload());
  std::vector<std::string> period_warnings;
  run.coverage = coverage_of(run.scenario.period, *run.trace, period_warnings);
  add_warnings(period_warnings);
  if (options_.finds_warnings) add_warnings(warnings_before(run));
}

void Simulator::use_scheduler(SchedulerFactory scheduler) {
  check_not_started();
  SchedulerSpec& spec = run_->scenario.scheduler;
  if (run_->scenario.workload.inflate || spec.rules.quotas || spec.rules.preemption) {
    throw InputError(
        "found a custom scheduler, expected `scheduler.kind: queue` for `workload.inflate`, "
        "`scheduler.quotas` or `scheduler.preemption`");
  }
  const auto policies = std::make_shared<Registry>(*spec.policies);
  spec.kind = "custom";
  // The first of a name is found. The earlier registry keeps the scenario's plugins loaded.
  policies->kinds.insert(policies->kinds.begin(),
                         {.name = "custom",
                          .make = [scheduler = std::move(scheduler), earlier = spec.policies](
                                      const SchedulerSpec& /*spec*/) { return scheduler; }});
  spec.policies = policies;
  run_->foreknown_jobs = count_foreknown(spec, run_->workload());
}

void Simulator::begin_from(InitialState initial) {
  check_not_started();
  initial_ = std::move(initial);
}

void Simulator::replace_node_changes(std::vector<NodeChange> changes) {
  check_not_started();
  run_->node_changes = std::move(changes);
}

void Simulator::observe(Observer& observer) {
  check_not_started();
  observer_ = &observer;
}

Run Simulator::finish() && {
  Run& run = *run_;
  const SchedulerSpec& spec = run.scenario.scheduler;
  run.result = std::move(engine()).finish();
  if (const auto& inflate = run.scenario.workload.inflate; inflate && run.source) {
    const TypicalPods typical(run.fleet, *placed_workload(spec, run.source->workload, run.fleet));
    run.inflation =
        inflation_curve(run.placed_workload(), run.fleet, run.result, typical, inflate->load);
  }
  run.figures = figures_of(run.records());
  run.topics = measure_topics(run);
  if (run.trace->rewrite_log && options_.measures_rewrites)
    run.topics.rewrites = measure_rewrites(run_without_rewrites(), run);
  if (options_.finds_warnings) add_warnings(warnings_after(run));
  return std::move(run);
}

void Simulator::check_not_started() const {
  if (engine_) throw std::logic_error("the simulation has already begun");
}

void Simulator::add_warnings(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) options_.warn(run_->warnings.emplace_back(line));
}

Engine& Simulator::engine() {
  if (engine_) return *engine_;
  Run& run = *run_;
  const Workload* source = run.source ? &run.source->workload : nullptr;
  Simulation simulation = assemble(run.scenario.scheduler,
                                   {run.placed_workload(), run.fleet, source, run.latency,
                                    run.node_changes, run.failures, run.shuffled_nodes},
                                   options_.backend);
  run.estimates.assign(run.workload().jobs().size(), kForever);
  simulation.estimator = with_record(std::move(simulation.estimator), run.estimates);
  simulation.coverage = run.coverage;
  simulation.initial = initial_;
  simulation.observer = observer_;
  // Its warnings are not kept with the run, whose files are the same on every back end.
  cuda::accelerate(*simulation.placement, options_.backend, run.placed_workload().shapes().size(),
                   options_.warn);
  return engine_.emplace(std::move(simulation));
}

Run Simulator::run_without_rewrites() const {
  Simulator original(
      run_->scenario, run_->trace->rewrite_log->before,
      {.backend = options_.backend, .finds_warnings = false, .measures_rewrites = false});
  original.replace_node_changes(run_->node_changes);
  original.begin_from(initial_);
  original.run_->coverage = run_->coverage;
  return std::move(original).finish();
}

}  // namespace berth
