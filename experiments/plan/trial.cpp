#include "experiments/plan/trial.hpp"

#include <algorithm>
#include <limits>

#include "analysis/lifecycle.hpp"
#include "base/error.hpp"
#include "run/results/run_summary.hpp"
#include "run/simulator.hpp"
#include "sim/engine/state.hpp"

namespace berth::plan {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr Time kNever = std::numeric_limits<Time>::max();

// The job's time in the target's figure, if it has one there.
std::optional<Time> time_of(const Run& run, const Target& target, JobId job) {
  if (!run.result.was_served(job)) return kNever;
  const Lifecycle life = Lifecycles(run.workload(), run.result, run.latency)[job];
  if (target.figure == "jct") return completion_time_of(life);
  if (!life.eligible && life.requeued == 0) return life.start > 0 ? life.start : std::nullopt;
  return target.figure == "delay" ? delay_of(life) : wait_of(life);
}

std::optional<double> with_misses(const Run& run, const Target& target) {
  const std::span<const Job> jobs = run.workload().jobs();
  std::vector<Time> sample;
  for (JobId job = 0; job < jobs.size(); ++job) {
    if (!counts_for(target, run, job)) continue;
    if (const auto time = time_of(run, target, job)) sample.push_back(*time);
  }
  const TimeStats stats = stats_of(std::move(sample));
  Summary summary;
  summary["time"].set(stats);
  const std::optional<double> value = numbers_of(summary).at("time." + target.statistic);
  const double never = to_seconds(kNever);
  return value == never || (target.statistic == "mean" && stats.max == never) ? kInfinite : value;
}

double count_misses(const Run& run, const Target& target) {
  double count = 0;
  for (JobId job = 0; job < run.result.jobs.size(); ++job)
    count += !run.result.was_served(job) && counts_for(target, run, job) ? 1 : 0;
  return count;
}

Reading read_both(const Target& target, std::optional<double> summary,
                  std::optional<double> counted) {
  // A replay shows the summary's figure, so that must be within the limits too.
  const bool is_counted_met = !counted || target.admits(*counted);
  const std::optional<double> value =
      is_counted_met && summary && !target.admits(*summary) ? summary : counted;
  return {value, !value || target.admits(*value)};
}

std::int64_t uncounted_misses(const Run& run, const Target& target,
                              std::span<const Target> targets) {
  const std::span<const Job> jobs = run.workload().jobs();
  std::int64_t count = 0;
  for (JobId job = 0; job < jobs.size(); ++job) {
    if (run.result.was_served(job) || !counts_for(target, run, job)) continue;
    count += std::ranges::none_of(targets, [&](const Target& other) {
      return other.covers(*run.trace, job) && other.counts_misses(run.result.jobs[job].state);
    });
  }
  return count;
}

// One for each target. docs/planning.md gives the rules.
std::vector<Reading> readings_of(const Run& run, std::span<const Target> targets) {
  const Numbers numbers = numbers_of(summarize(run));
  std::vector<Reading> readings;
  readings.reserve(targets.size());
  for (const Target& target : targets) {
    const auto found = numbers.find(target.key);
    const std::optional<double> value = found != numbers.end() ? found->second : std::nullopt;
    Reading reading;
    if (target.is_job_time()) {
      reading = read_both(target, value, with_misses(run, target));
    } else if (target.limits_misses()) {
      reading = read_both(target, value, count_misses(run, target));
    } else {
      reading = {.value = value, .uncounted_misses = uncounted_misses(run, target, targets)};
      reading.is_met = reading.uncounted_misses == 0 && value && target.admits(*value);
    }
    reading.wants_fewer_nodes = !reading.is_met && reading.uncounted_misses == 0 && reading.value &&
                                target.wants_fewer_nodes(*reading.value);
    readings.push_back(reading);
  }
  return readings;
}

// The jobs whose waits and misses count against `target`.
std::vector<JobId> jobs_against(const Run& run, const Target& target) {
  const std::span<const Job> jobs = run.workload().jobs();
  const bool limits_each_job = target.is_job_time() && target.is_time && target.statistic != "mean";
  std::vector<JobId> found;
  for (JobId job = 0; job < jobs.size(); ++job) {
    if (!counts_for(target, run, job)) continue;
    const bool has_waited =
        run.result.jobs[job].start > jobs[job].eligible() || run.result.jobs[job].attempt_count > 1;
    const bool counts = limits_each_job
                            ? to_seconds(time_of(run, target, job).value_or(0)) > target.max
                            : !target.limits_misses() && has_waited;
    if (counts || !run.result.was_served(job)) found.push_back(job);
  }
  return found;
}

// The jobs that the loss of nodes at `instant` evicted, and that were not placed again.
std::vector<JobId> jobs_lost_at(const RunResult& result, Time instant) {
  std::vector<JobId> jobs;
  for (const Attempt& attempt : result.attempts) {
    if (attempt.end == instant && attempt.was_evicted() && !result.restart_after(attempt))
      jobs.push_back(attempt.job);
  }
  return jobs;
}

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
  // Where no job waits, more nodes would only be more that fail.
  if (run.result.peaks.waiting == 0 && !run.failures.empty())
    trial.outcome.is_futile = target.is_job_time() &&
                              run.figures.all.in_state[JobState::unschedulable] == 0 &&
                              run.scenario.scheduler.rules.blocking != Blocking::drop;
  trial.outcome.is_futile |= target.is_job_time() && run.result.peaks.waiting == 0 &&
                             run.figures.all.unserved == 0 &&
                             std::ranges::none_of(run.result.attempts, &Attempt::was_stopped);
}

}  // namespace

Trial run_trial(const Problem& problem, const Counts& counts, const Case& circumstances,
                Depth depth) {
  const Subject& subject = *problem.subjects[circumstances.seed];
  Watch watch(subject.trace->workload, subject.arrivals, subject.allowances, subject.upsets);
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
      is_abandoned = watch.must_fail(state);
    trial.outcome.is_futile =
        is_abandoned && std::ranges::any_of(watch.late_jobs(), [&](JobId job) {
          return state.records()[job].was_given_up();
        });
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
