#include "run/results/topics.hpp"

#include <utility>

#include "run/run.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

JobFigures figures_of_part(const Run& run, const TracePart& part) {
  const JobGroup group{.jobs = jobs_of(part)};
  JobFigures figures = figures_of(
      {run.workload(), run.fleet, run.result, run.latency, run.scenario.scheduler.recorded_latency},
      group);
  figures.role = part.name;
  figures.peak_running =
      peak_of(Lifecycles(run.workload(), run.result, run.latency).concurrency(group.jobs));
  return figures;
}

std::vector<Merged> merged_in(const Run& run) {
  std::vector<Merged> all;
  if (const std::optional<MergeAudit>& own = run.trace->merging) all.push_back({"", &*own});
  for (const TracePart& part : run.trace->parts) {
    if (part.merging) all.push_back({part.name, &*part.merging});
  }
  return all;
}

// This goes by the keys, so that a seed on which nothing fails has the same figures.
bool can_be_disrupted(const Run& run) {
  return !run.scenario.cluster.failures.empty() || !run.node_changes.empty() ||
         run.scenario.scheduler.rules.may_preempt();
}

}  // namespace

TopicFigures measure_topics(const Run& run) {
  const FinishedRun finished{run.placed_workload(), run.fleet, run.result, run.node_changes};
  TopicFigures figures;
  if (!run.trace->parts.empty()) {
    std::vector<JobFigures>& workloads = figures.workloads.emplace();
    for (const TracePart& part : run.trace->parts) workloads.push_back(figures_of_part(run, part));
  }
  if (run.scenario.scheduler.kind != kQueueKind)
    figures.suspensions = {stop_figures(run.workload(), run.result, Stops::suspensions)};
  if (can_be_disrupted(run)) {
    figures.disruptions = {stop_figures(run.workload(), run.result, Stops::evictions),
                           closed_nodes(run.node_changes, run.fleet.nodes.size(), run.result.end)};
  }
  if (const auto& quotas = run.scenario.scheduler.rules.quotas)
    figures.quotas = quota_uses(run.placed_workload(), run.fleet, run.result, *quotas);
  if (auto merged = merged_in(run); !merged.empty()) figures.merged = std::move(merged);
  // An inflated run has no clock, and so no hours to pay for.
  if (Bill bill = run.inflation ? Bill() : bill_of(finished); !bill.pools.empty())
    figures.bill = std::move(bill);
  if (run.scenario.wants_stranded_cpu) figures.stranded_cpu = stranded_cpu_of(finished);

  const bool has_racks = run.fleet.has_racks();
  if (run.fleet.pooled || (!has_racks && run.scenario.scheduler.rules.anti_affinity.empty()))
    return figures;
  const Network network(run.fleet);
  figures.exposures = exposures_of(finished, network);
  if (has_racks) {
    figures.network = {network.count(Level::rack), network.count(Level::pod),
                       crossings_between_roles(finished, network),
                       crossings_within_gangs(finished, network)};
  }
  return figures;
}

std::int64_t Merged::kept_apart() const {
  std::int64_t sum = 0;
  for (const auto& entry : audit->kept_apart) sum += entry.second;
  return sum;
}

std::optional<Excess> RewriteFigures::Outcome::excess(std::string_view kind) const {
  if (!oversubscription) return std::nullopt;
  return kind == "compute" ? oversubscription->compute : oversubscription->memory;
}

std::optional<double> per_gpu_hour(const Run& run, double total) {
  const double served = run.figures.all.gpu_hours;
  return served > 0 ? std::optional(total / served) : std::nullopt;
}

double total_borrowed(std::span<const QuotaUse> uses) {
  double sum = 0;
  for (const QuotaUse& use : uses) sum += use.borrowed_gpu_hours;
  return sum;
}

}  // namespace berth
