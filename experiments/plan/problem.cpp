#include "experiments/plan/problem.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "experiments/plan/bound/presence.hpp"
#include "run/inputs.hpp"
#include "run/results/run_summary.hpp"
#include "run/simulator.hpp"

namespace berth::plan {
namespace {

Counts written_counts(const Spec& spec) {
  Counts counts(spec.pools.size());
  std::ranges::transform(spec.scenario.cluster.pools, counts.begin(), &ClusterSpec::Pool::count);
  return counts;
}

Scenario as_written(const Problem& problem, std::size_t seed) {
  return problem.scenario(seed, written_counts(*problem.spec));
}

std::shared_ptr<const Trace> trace_for(const Problem& problem, std::size_t seed) {
  std::optional<Trace> changed =
      transformed(*problem.sources[seed], as_written(problem, seed).workload);
  return changed ? std::make_shared<const Trace>(std::move(*changed)) : problem.sources[seed];
}

Subject subject_of(const Run& run, const Problem& problem) {
  const Workload& workload = run.workload();
  std::vector<Pool> pools = problem.spec->pools;
  // Preparing a run can widen what its nodes accept.
  for (std::size_t pool = 0; pool < pools.size(); ++pool) pools[pool].type = run.fleet.types[pool];
  std::vector<JobId> arrivals(workload.jobs().size());
  std::iota(arrivals.begin(), arrivals.end(), JobId{0});
  std::ranges::stable_sort(arrivals, {},
                           [&](JobId job) { return workload.jobs()[job].eligible(); });
  Upsets upsets = upsets_of(run);
  return {run.trace, Items(workload, pools, run.fleet.pooled),
          allowances_of(problem.targets, run, upsets), std::move(arrivals), std::move(upsets)};
}

// Twice a node for each instance that is ever there at once, and racks to spare.
Counts ceilings_for(const Problem& problem) {
  const Spec& spec = *problem.spec;
  const bool wants_idle_nodes = std::ranges::any_of(problem.targets, [](const Target& target) {
    return target.key.starts_with("allocation.") && target.max;
  });
  const auto& topology = spec.scenario.cluster.topology;
  const double spare = 8 + (topology ? 2 * static_cast<double>(topology->nodes_per_rack) : 0);
  Counts ceilings = written_counts(spec);
  for (const auto& subject : problem.subjects) {
    const Items& items = subject->items;

    const Presence unhindered(items, no_wait(items.workload()),
                              {std::vector<bool>(subject->arrivals.size())});
    for (std::size_t pool = 0; pool < ceilings.size(); ++pool) {
      const std::vector<double> nodes = items.job_values(items.most_nodes(pool));
      // The largest job is added for those of no length, which are never there.
      const double most = unhindered.least_value(nodes, unhindered.busiest_instant(nodes)) +
                          (nodes.empty() ? 0 : std::ranges::max(nodes));
      const double ceiling = std::min(most * (wants_idle_nodes ? 20 : 2) + spare,
                                      kMaxNodes / static_cast<double>(ceilings.size()));
      ceilings[pool] = std::max(ceilings[pool], static_cast<std::int64_t>(ceiling));
    }
  }
  for (std::size_t pool = 0; pool < ceilings.size(); ++pool)
    ceilings[pool] = std::clamp(ceilings[pool], spec.pools[pool].min, spec.pools[pool].max);
  return ceilings;
}

// Sets the bound, the start and the ceilings.
void survey(Problem& problem) {
  std::vector<Obligation> obligations;
  for (const auto& subject : problem.subjects) {
    // A later seed has its own subject, or else shares the first's.
    if (obligations.empty() || subject != problem.subjects.front())
      obligations.push_back({subject->items, subject->allowances, subject->upsets});
  }
  problem.bound = bound_for(problem.spec->pools, obligations);
  problem.ceilings = ceilings_for(problem);

  const Subject& first = *problem.subjects.front();
  const std::vector at_once{no_wait(first.trace->workload)};
  const Upsets none{std::vector<bool>(first.arrivals.size())};
  problem.start = problem.bound.counts;
  if (first.allowances != at_once || first.upsets != none) {
    const Obligation obligation{first.items, at_once, none};
    problem.start = bound_for(problem.spec->pools, {&obligation, 1}).counts;
  }
  for (std::size_t pool = 0; pool < problem.start.size(); ++pool)
    problem.ceilings[pool] = std::max(problem.ceilings[pool], problem.start[pool]);
}

// `first` is the first seed's trace.
void take_subjects(Problem& problem, const std::shared_ptr<const Trace>& first) {
  problem.subjects.clear();
  for (std::size_t seed = 0; seed < problem.sources.size(); ++seed) {
    const auto trace = seed == 0 ? first : trace_for(problem, seed);
    problem.subjects.push_back(
        seed > 0 && trace == first
            ? problem.subjects.front()
            : std::make_shared<const Subject>(subject_of(
                  Simulator(as_written(problem, seed), trace, {.finds_warnings = false}).inputs(),
                  problem)));
  }
  survey(problem);
}

}  // namespace

Scenario Problem::scenario(std::size_t seed, const Counts& counts) const {
  std::vector<std::string> texts;
  texts.reserve(counts.size());
  for (const std::int64_t count : counts) texts.push_back(std::to_string(count));
  return document.with("seed", std::to_string(spec->seeds[seed]))
      .with_each("cluster.pools", "count", texts)
      .scenario();
}

Numbers numbers_of(const Summary& summary) {
  Numbers numbers;
  for (const Summary::Entry& entry : summary.entries()) {
    const std::string key = entry.key();
    const Summary::Value& value = entry.value;
    if (const auto* whole = std::get_if<std::int64_t>(&value))
      numbers[key] = static_cast<double>(*whole);
    if (const auto* number = std::get_if<double>(&value)) numbers[key] = *number;
    if (std::holds_alternative<std::monostate>(value)) numbers[key] = std::nullopt;
  }
  return numbers;
}

Problem pose(const Spec& spec, Backend backend) {
  Problem problem{.spec = &spec, .backend = backend, .document = spec.scenario.document};
  for (std::size_t seed = 0; seed < spec.seeds.size(); ++seed) {
    const WorkloadSpec workload = as_written(problem, seed).workload;
    problem.sources.push_back(seed == 0 || workload.is_seeded()
                                  ? std::make_shared<const Trace>(load_source(workload))
                                  : problem.sources.front());
  }
  const Run probe = Simulator(as_written(problem, 0), trace_for(problem, 0),
                              {.backend = backend, .finds_warnings = false})
                        .finish();
  problem.targets = read_targets(spec.targets, numbers_of(summarize(probe)));
  take_subjects(problem, probe.trace);
  return problem;
}

Problem with_policy(Problem problem, const std::string& placement) {
  problem.document = problem.document.with("scheduler.placement", placement);
  return problem;
}

Problem with_load(Problem problem, double factor) {
  const WorkloadSpec all = as_written(problem, 0).workload;
  std::vector<std::string> copies;
  for (const WorkloadSpec& part : all.parts.empty() ? std::span(&all, 1) : std::span(all.parts))
    copies.push_back(fmt::format("{}", part.transforms.copies * factor));
  problem.document = problem.document.with_each("workload", "load.copies", copies);
  take_subjects(problem, trace_for(problem, 0));
  return problem;
}

}  // namespace berth::plan
