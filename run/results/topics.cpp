#include "run/results/topics.hpp"

#include <algorithm>
#include <utility>

#include "analysis/run/censored.hpp"
#include "analysis/run/replay.hpp"
#include "run/run.hpp"
#include "workloads/transforms/combine.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth {
namespace {

JobFigures figures_of_part(const Run& run, const TracePart& part) {
  const JobGroup group{.jobs = jobs_of(part)};
  JobFigures figures = figures_of(run.records(), group);
  figures.role = part.name;
  figures.peak_running =
      peak_of(Lifecycles(run.workload(), run.result, run.latency).concurrency(group.jobs),
              run.coverage.totals);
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

RewriteFigures::Outcome outcome_of(const Run& run, const RewriteLog& rewrite_log, Time horizon) {
  RewriteFigures::Outcome outcome{
      .gpu_hours = run.figures.all.gpu_hours.held,
      .peak_gpus = static_cast<double>(run.result.peaks.allocated.gpu) / kWholeGpu,
      .wait = censored_waits(run.workload(), run.result).until(horizon),
      .never_started = run.figures.all.never_started,
      .timeline = run.result.timeline};
  if (!run.fleet.pooled) {
    outcome.oversubscription = oversubscription_of(*run.trace, run.placed_workload(), run.fleet,
                                                   run.result, rewrite_log.gpu_memory);
  }
  return outcome;
}

bool uses_more_than_it_asks(const Trace& trace, JobId job) {
  if (trace.usage.empty()) return false;
  const Workload& workload = trace.workload;
  std::size_t at = 0;
  return std::ranges::any_of(workload.tasks(workload.jobs()[job]), [&](const Task& task) {
    const Amount gpu = workload.shapes()[task.shape].request.gpu;
    const std::optional<float> percent = trace.usage[job].of_task(at++).gpu_percent;
    return gpu > 0 && percent > static_cast<float>(static_cast<double>(gpu) * 100 / kWholeGpu);
  });
}

}  // namespace

TopicFigures measure_topics(const Run& run) {
  const FinishedRun finished{run.placed_workload(), run.fleet, run.result};
  TopicFigures figures;
  if (!run.trace->parts.empty()) {
    std::vector<JobFigures>& workloads = figures.workloads.emplace();
    for (const TracePart& part : run.trace->parts) workloads.push_back(figures_of_part(run, part));
  }
  if (run.scenario.scheduler.kind != kQueueKind)
    figures.suspensions = {stop_figures(run.workload(), run.result, Stops::suspensions)};
  if (can_be_disrupted(run)) {
    figures.disruptions = {
        stop_figures(run.workload(), run.result, Stops::evictions),
        closed_nodes(run.result.node_changes, run.fleet.nodes.size(), run.result)};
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

std::optional<double> per_gpu_hour(const Run& run, double amount) {
  return ratio_of(amount, gpu_hours_served_in(run.result.averaged(), run.records()));
}

double total_borrowed(std::span<const QuotaUse> uses) {
  double sum = 0;
  for (const QuotaUse& use : uses) sum += use.borrowed_gpu_hours;
  return sum;
}

RewriteFigures measure_rewrites(const Run& original, const Run& run) {
  const RewriteLog& rewrite_log = *run.trace->rewrite_log;
  const Time horizon = std::max(original.result.end, run.result.end);
  RewriteFigures figures{outcome_of(original, rewrite_log, horizon),
                         outcome_of(run, rewrite_log, horizon)};
  const auto gpus_of = [](const Workload& workload, JobId job) {
    return static_cast<double>(workload.total_request(workload.jobs()[job]).gpu) / kWholeGpu;
  };
  const Period totalled = run.result.totalled();
  const Period averaged = run.result.averaged();
  for (JobId job = 0; job < run.result.jobs.size(); ++job) {
    const double less = gpus_of(original.workload(), job) - gpus_of(run.workload(), job);
    if (less > 0 && uses_more_than_it_asks(*run.trace, job)) ++figures.undersized;
    for (const Attempt& attempt : run.result.attempts_of(job)) {
      const Time end = attempt.end.value_or(kForever);
      figures.gpu_hours_saved += less * static_cast<double>(totalled.overlap(attempt.start, end));
      figures.mean_gpus_saved += less * static_cast<double>(averaged.overlap(attempt.start, end));
    }
  }
  figures.gpu_hours_saved /= kHour;
  figures.mean_gpus_saved /= static_cast<double>(averaged.length());
  return figures;
}

}  // namespace berth
