#include "experiments/plan/trial.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "run/simulator.hpp"
#include "sim/engine/state.hpp"

namespace berth::plan {
namespace {

std::vector<NodeChange> changes_with(const Run& run, const RackLoss& loss) {
  std::vector<NodeChange> changes = run.node_changes;
  for (NodeId node = 0; node < run.fleet.nodes.size(); ++node) {
    if (const auto& location = run.fleet.nodes[node].location;
        location && location->rack == loss.rack)
      changes.push_back({loss.instant, node, NodeChange::Kind::fail});
  }
  std::ranges::stable_sort(changes, {}, &NodeChange::time);
  return changes;
}

bool is_about_rewrites(const Target& target) {
  return target.key.find("cure.") != std::string::npos;
}

void read_run(Trial& trial, const Problem& problem, const Case& circumstances) {
  const Run& run = trial.run;
  trial.readings = readings_of(run, problem.targets);
  const auto lacks_nodes = [](const Reading& reading) {
    return !reading.is_met && !reading.wants_fewer_nodes;
  };
  auto missed = std::ranges::find_if(trial.readings, lacks_nodes);
  if (missed == trial.readings.end()) {
    if (circumstances.loss)
      trial.violating_jobs = jobs_lost_at(run.result, circumstances.loss->instant);
    if (!trial.violating_jobs.empty()) return;
    trial.outcome.serves = true;
    missed = std::ranges::find(trial.readings, false, &Reading::is_met);
    trial.outcome.meets = missed == trial.readings.end();
    if (trial.outcome.meets) return;
  }
  trial.missed = missed - trial.readings.begin();
  if (trial.outcome.serves) return;
  const Target& target = problem.targets[*trial.missed];
  trial.violating_jobs = jobs_against(run, target);
  trial.outcome.is_futile = target.is_job_time() && run.result.peaks.waiting == 0 &&
                            run.figures.all.never_started == 0 &&
                            std::ranges::none_of(run.result.attempts, &Attempt::was_stopped);
}

}  // namespace

Trial run_trial(const Problem& problem, const Counts& counts, const Case& circumstances,
                Depth depth) {
  const Subject& subject = *problem.subjects[circumstances.seed];
  Watch watch(subject.trace->workload, subject.arrivals, subject.allowances);
  const bool is_thorough = depth == Depth::with_warnings;
  Trial trial;
  bool is_abandoned = false;
  try {
    Simulator simulator(
        problem.scenario(circumstances.seed, counts), subject.trace,
        {.backend = problem.backend,
         .finds_warnings = is_thorough,
         .measures_rewrites =
             is_thorough || std::ranges::any_of(problem.targets, is_about_rewrites)});
    if (circumstances.loss)
      simulator.replace_node_changes(changes_with(simulator.inputs(), *circumstances.loss));
    const State& state = simulator.state();
    while (depth == Depth::until_failure && !is_abandoned && simulator.step())
      is_abandoned = watch.must_fail(state.now(), state.records());
    if (!is_abandoned) trial.run = std::move(simulator).finish();
  } catch (const InputError& error) {
    return {{.can_run = false, .short_of = PoolSet(counts.size())}, error.what()};
  }
  if (is_abandoned) {
    trial.violating_jobs.assign(watch.late_jobs().begin(), watch.late_jobs().end());
  } else {
    read_run(trial, problem, circumstances);
  }
  trial.outcome.short_of = subject.items.pools_for(trial.violating_jobs);
  return trial;
}

}  // namespace berth::plan
