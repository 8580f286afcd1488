#include "experiments/plan/studies.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "analysis/run/censored.hpp"
#include "base/error.hpp"
#include "base/threads.hpp"
#include "experiments/plan/fleet_evaluator.hpp"

namespace berth::plan {
namespace {

// Of the effort that the answer itself gets.
constexpr double kSideEffort = 0.25;

std::vector<CurvePoint> curve_fleets(const Space& space, const Counts& answer) {
  std::set<Counts> fleets;
  for (const double scale : {0.8, 0.9, 0.95, 0.98, 0.99, 1.0, 1.02, 1.1}) {
    Counts counts = answer;
    for (std::size_t pool = 0; pool < counts.size(); ++pool) {
      if (counts[pool] == 0) continue;
      const double exact = static_cast<double>(counts[pool]) * scale;
      const double whole = std::max(scale < 1 ? std::floor(exact) : std::ceil(exact), 1.0);
      counts[pool] = std::clamp(static_cast<std::int64_t>(whole), space.pools[pool].min,
                                space.pools[pool].max);
    }
    fleets.insert(std::move(counts));
  }
  std::vector<CurvePoint> points;
  points.reserve(fleets.size());
  for (const Counts& counts : fleets) points.push_back({counts});
  return points;
}

struct PointWaits {
  CensoredTimes waits{};
  Time end = 0;
};

// Leaves it without counts if it cannot be run. Its waits depend on the other points' runs.
PointWaits measure(const Problem& problem, CurvePoint& point) {
  const Trial trial = run_trial(problem, point.counts, {}, Depth::whole);
  if (!trial.outcome.can_run) {
    point.counts.clear();
    return {};
  }
  const Run& run = trial.run;
  point.never_started = run.figures.all.never_started;
  point.meets = trial.outcome.meets;
  return {censored_waits(run.workload(), run.result), run.result.end};
}

void find_fleet(const Problem& base, Alternative& alternative, int threads) try {
  const Problem problem = alternative.load != 1 ? with_load(base, alternative.load)
                                                : with_policy(base, alternative.policy);
  FleetEvaluator evaluator(problem, threads);
  alternative.counts = solve(problem, evaluator, base.spec->effort * kSideEffort).counts;
  alternative.lower_bound = problem.bound.cost;
} catch (const InputError& error) {
  alternative.error = error.what();
}

}  // namespace

Studies study(const Problem& problem, const Counts& answer, int threads,
              const std::function<void(std::string_view)>& show) {
  const Spec& spec = *problem.spec;
  const std::string& own = spec.scenario.scheduler.placement;
  Studies studies{.curve = curve_fleets(problem.bound.space, answer), .policies = {{own}}};
  for (const std::string& policy : spec.policies) {
    if (policy != own) studies.policies.push_back({policy});
  }
  for (const double load : spec.loads) studies.loads.push_back({own, load});

  std::vector<Alternative*> open;
  for (std::vector<Alternative>* list : {&studies.policies, &studies.loads}) {
    for (Alternative& alternative : *list) {
      if (alternative.policy == own && alternative.load == 1) {
        alternative = {own, 1, answer, problem.bound.cost};
      } else {
        open.push_back(&alternative);
      }
    }
  }
  std::ranges::stable_sort(open, std::greater(), &Alternative::load);

  // Searches side by side waste no run on guesses, but cannot use more threads than they number.
  const bool in_turn = std::cmp_greater(threads, 2 * open.size());
  std::mutex mutex;
  std::vector<std::function<void()>> tasks;
  tasks.reserve(open.size() + studies.curve.size());
  for (Alternative* alternative : open) {
    tasks.emplace_back([&, alternative] {
      {
        const std::lock_guard lock(mutex);
        show(fmt::format("For the report: {} at {} times the load", alternative->policy,
                         alternative->load));
      }
      find_fleet(problem, *alternative, in_turn ? threads : 1);
    });
  }
  if (in_turn) {
    for (const auto& task : std::exchange(tasks, {})) task();
  }
  std::vector<PointWaits> waits(studies.curve.size());
  for (std::size_t at = 0; at < waits.size(); ++at)
    tasks.emplace_back([&, at] { waits[at] = measure(problem, studies.curve[at]); });
  // The tasks are taken in order, so that the long ones come first.
  std::atomic<std::size_t> next = 0;
  sweep::on_threads(std::min(threads, static_cast<int>(tasks.size())), [&] {
    for (std::size_t task = next++; task < tasks.size(); task = next++) tasks[task]();
  });
  const Time horizon = std::ranges::max_element(waits, {}, &PointWaits::end)->end;
  for (std::size_t at = 0; at < waits.size(); ++at)
    studies.curve[at].wait = waits[at].waits.until(horizon);
  std::erase_if(studies.curve, [](const CurvePoint& point) { return point.counts.empty(); });
  return studies;
}

}  // namespace berth::plan
