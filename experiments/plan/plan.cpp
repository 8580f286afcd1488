#include "experiments/plan/plan.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "base/format.hpp"
#include "base/threads.hpp"
#include "experiments/plan/fleet_evaluator.hpp"

namespace berth::plan {
namespace {

std::logic_error contradiction(const Problem& problem, const Counts& counts,
                               std::string_view what) {
  return std::logic_error(fmt::format(
      "the fleet {} {}; this is a fault of berth, or of a plugin whose choices are not repeatable",
      describe_fleet(problem.spec->pools, counts), what));
}

// Of a fleet that the search ruled out.
Case failing_case(const Problem& problem, FleetEvaluator& evaluator, const Counts& counts) {
  if (const std::optional<Case> failure = evaluator.failure_of(counts)) return *failure;
  throw contradiction(problem, counts, "was ruled out, and meets the targets");
}

// Replays the answer on every seed, and each fleet with one node fewer in the case that fails it.
void confirm(Plan& plan, const Problem& problem, FleetEvaluator& evaluator, int threads) {
  const std::vector<Pool>& pools = problem.spec->pools;
  std::vector<std::function<void()>> tasks;
  tasks.reserve(problem.subjects.size() + pools.size());
  plan.readings.resize(problem.subjects.size());
  for (std::size_t seed = 0; seed < plan.readings.size(); ++seed) {
    tasks.emplace_back([&, seed] {
      Trial trial =
          run_trial(problem, plan.counts, {seed}, seed == 0 ? Depth::with_warnings : Depth::whole);
      if (!trial.outcome.meets) throw contradiction(problem, plan.counts, "fails its replay");
      plan.readings[seed] = std::move(trial.readings);
      if (seed > 0) return;
      plan.uses = use_by_pool(trial.run);
      plan.replay = std::move(trial.run);
    });
  }
  plan.one_fewer.resize(pools.size());
  for (std::size_t pool = 0; pool < pools.size(); ++pool) {
    Counts fewer = plan.counts;
    if (--fewer[pool] < pools[pool].min || nodes_in(fewer) == 0) continue;
    tasks.emplace_back([&, pool, fewer, circumstances = failing_case(problem, evaluator, fewer)] {
      plan.one_fewer[pool] = shortfall_of(problem, fewer, circumstances);
    });
  }
  sweep::for_each_index(tasks.size(), threads, [&](std::size_t task) { tasks[task](); });
  if (plan.cost() < problem.bound.cost.value_or(0) * (1 - 1e-6))
    throw contradiction(problem, plan.counts, "costs less than the lower bound");
}

std::vector<std::string> warnings_of(const Plan& plan) {
  std::vector<std::string> warnings = plan.replay.warnings;
  if (const std::int64_t jobs = plan.replay.figures.all.unserved; jobs > 0) {
    warnings.push_back(fmt::format(
        "this fleet leaves {} never started, or stopped for good, which the targets allow; add "
        "`jobs.never_started: 0` to rule that out",
        counted(jobs, "job")));
  }
  const auto has_price = [](const Pool& pool) { return pool.type.price.has_value(); };
  if (std::ranges::any_of(plan.spec.pools, has_price) &&
      !std::ranges::all_of(plan.spec.pools, has_price))
    warnings.emplace_back("only some pools have a price; a node of the others costs 1");
  return warnings;
}

}  // namespace

double Plan::lower_bound() const {
  // Sums of prices round in their last digits.
  const double least = bound.cost.value_or(0);
  return least > cost() * (1 - 1e-12) ? cost() : least;
}

Plan make_plan(Spec spec, const Options& options) {
  const int threads = options.threads > 0 ? options.threads : sweep::available_cores();
  Plan plan{.spec = std::move(spec)};
  options.show("Reading the trace, and working out the lower bound");
  const Problem problem = pose(plan.spec, options.backend);
  FleetEvaluator evaluator(problem, threads, [&](std::size_t fleets) {
    options.show(fmt::format("Searching: fleet {}", fleets));
  });
  const Found found = solve(problem, evaluator, plan.spec.effort);
  if (!found.counts) {
    const Case failure = failing_case(problem, evaluator, found.nearest);
    throw NoFleet(refusal(problem, found, shortfall_of(problem, found.nearest, failure)));
  }

  plan.targets = problem.targets;
  plan.bound = problem.bound;
  plan.counts = *found.counts;
  plan.is_exhaustive = found.is_exhaustive;
  plan.fleets_tried = evaluator.fleets_tried();
  plan.losses = evaluator.losses_of(plan.counts);
  options.show("Confirming");
  confirm(plan, problem, evaluator, threads);
  plan.warnings = warnings_of(plan);

  Document& replayed = plan.replay.scenario.document;
  replayed = with_plan(replayed, plan.spec, plan.targets);
  if (options.with_studies) plan.studies = study(problem, plan.counts, threads, options.show);
  return plan;
}

}  // namespace berth::plan
