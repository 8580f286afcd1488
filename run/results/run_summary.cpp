#include "run/results/run_summary.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/format.hpp"
#include "run/inflation.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth {
namespace {

// `root` is the summary itself, or one of its keys.
void add_job_figures(auto&& root, const JobFigures& figures) {
  root["jobs"]["total"].set(figures.total);
  for (const JobState state : kJobStates) root["jobs"][name_of(state)].set(figures.in_state[state]);
  root["jobs"]["never_started"].set(figures.never_started);
  root["jobs"]["unserved"].set(figures.unserved);
  root["wait"].set(figures.wait);
  root["delay"].set(figures.delay);
  root["jct"].set(figures.jct);
  root["concurrency"]["peak"].set(figures.peak_running);
  root["gpu_hours_served"].set(figures.gpu_hours.served);
  root["gpu_hours_held"].set(figures.gpu_hours.held);
  if (const auto& error = figures.calibration) {
    root["calibration"]["ks_distance"].set(error->ks_distance);
    root["calibration"]["recorded"].set(error->recorded);
    root["calibration"]["calibrated"].set(error->calibrated);
  }
}

void add_waiting(const Summary::Key& root, const RunFigures& figures) {
  root["total"].set(figures.waiting_total);
  for (const WaitKind kind : kWaitKinds) root[name_of(kind)].set(figures.waiting_by_kind[kind]);
  for (const Reason reason : kReasons) {
    const Summary::Key key = root["by_reason"][name_of(reason)];
    key["total"].set(figures.waiting_by_reason[reason]);
    for (const WaitKind kind : kWaitKinds) key[name_of(kind)].set(figures.waiting[reason][kind]);
  }
}

void add_inflation(const Summary::Key& root, const InflationCurve& curve) {
  const std::size_t last = std::max(kLastLoad, curve.by_load.size() - 1);
  for (const LoadMeasure& measure : kLoadMeasures) {
    for (std::size_t load = kFirstLoad; load <= last; load += kLoadStep) {
      root[fmt::format("{}_{}", measure.key, load)].set(
          load < curve.by_load.size() ? std::optional(curve.by_load[load].*measure.value)
                                      : std::nullopt);
    }
  }
  root["first_failure"].set(curve.first_failure);
}

void add_topic(const Run& run, const std::vector<JobFigures>& workloads, Summary& summary) {
  for (std::size_t at = 0; const TracePart& part : run.trace->parts) {
    const Summary::Key root = summary["workloads"][part.name];
    const std::optional<std::int32_t> priority = run.scenario.workload.parts[at].priority;
    root["priority"].set(std::optional<std::int64_t>(priority));
    root["format"].set(part.format);
    root["synthetic"].set(part.synthetic);
    root["audit"].set(part.audit);
    add_job_figures(root, workloads[at++]);
  }
}

void add_topic(const Run& /*run*/, const Suspensions& suspended, Summary& summary) {
  const Summary::Key root = summary["suspensions"];
  root["total"].set(suspended.total);
  root["jobs"].set(suspended.jobs);
  root["never_restarted"].set(suspended.never_restarted);
  root["queued_gpu_hours"].set(suspended.queued_gpu_hours);
  root["wait"].set(suspended.wait);
}

void add_topic(const Run& /*run*/, const Disruptions& disruptions, Summary& summary) {
  const StopFigures& evicted = disruptions.evicted;
  const Summary::Key root = summary["evictions"];
  root["total"].set(evicted.total);
  root["by_failure"].set(evicted.by_failure);
  root["by_preemption"].set(evicted.total - evicted.by_failure);
  root["jobs"].set(evicted.jobs);
  root["never_restarted"].set(evicted.never_restarted);
  root["lost_gpu_hours"].set(evicted.lost_gpu_hours);
  root["queued_gpu_hours"].set(evicted.queued_gpu_hours);
  root["wait"].set(evicted.wait);
  const ClosedNodes& closed = disruptions.closed;
  summary["closed_nodes"]["outages"].set(closed.outages);
  summary["closed_nodes"]["peak"].set(closed.peak);
  summary["closed_nodes"]["node_hours"].set(closed.node_hours);
}

void add_topic(const Run& /*run*/, const std::vector<QuotaUse>& uses, Summary& summary) {
  summary["quotas"]["borrowed_gpu_hours"].set(total_borrowed(uses));
  summary["quotas"]["holders"].set(Summary::Group{});
  for (const QuotaUse& use : uses) {
    const Summary::Key key = summary["quotas"]["holders"][use.holder];
    key["quota"].set(use.quota);
    key["peak_gpus"].set(use.peak_gpus);
    key["gpu_hours"].set(use.gpu_hours);
    key["borrowed_gpu_hours"].set(use.borrowed_gpu_hours);
    key["never_started"].set(use.never_started);
    key["wait"].set(use.wait);
  }
}

void add_topic(const Run& /*run*/, const StrandedCpu& cpu, Summary& summary) {
  const Summary::Key root = summary["stranded_cpu"];
  root["mean"].set(cpu.mean);
  root["peak"].set(cpu.peak);
  for (const Reason cause : kStrandingCauses)
    root["by_cause"][name_of(cause)].set(cpu.mean_by_cause[cause]);
}

void add_topic(const Run& /*run*/, const std::vector<Merged>& all, Summary& summary) {
  for (const Merged& merged : all) {
    const auto& [workload, audit] = merged;
    const Summary::Key root =
        workload.empty() ? summary["merging"] : summary["workloads"][workload]["merging"];
    root["merged"].set(audit->merged);
    root["enlarged"].set(audit->enlarged);
    root["converted"].set(audit->converted);
    root["kept_apart"]["total"].set(merged.kept_apart());
    for (const auto& [cause, count] : audit->kept_apart) root["kept_apart"][cause].set(count);
    for (const Resource resource : kResources) {
      const MergeAudit::Demand& demand = audit->demand[resource];
      for (const auto& [key, amount] : {std::pair("mean_before", demand.mean_before),
                                        {"mean_after", demand.mean_after},
                                        {"peak_before", demand.peak_before},
                                        {"peak_after", demand.peak_after},
                                        {"mean_gap", demand.mean_gap}})
        root["demand"][name_of(resource)][key].set(in_usual_unit(resource, amount));
    }
  }
}

void add_outcome(const Summary::Key& root, const RewriteFigures::Outcome& outcome) {
  root["gpu_hours"].set(outcome.gpu_hours);
  root["peak_gpus"].set(outcome.peak_gpus);
  root["wait"].set(outcome.wait);
  root["never_started"].set(outcome.never_started);
  root["device_hours"].set(outcome.oversubscription, &Oversubscription::device_hours);
  for (const std::string_view kind : kExcessKinds) {
    const std::optional<Excess> excess = outcome.excess(kind);
    const Summary::Key key = root["oversubscribed"][kind];
    key["share"].set(excess, &Excess::share);
    key["device_hours"].set(excess, &Excess::device_hours);
    key["episodes"].set(excess, &Excess::episodes);
    key["jobs"].set(excess, &Excess::jobs);
  }
}

void add_rules(const Summary::Key& root, std::span<const TriedRule> rules) {
  for (std::size_t at = 0; const TriedRule& rule : rules) {
    const Summary::Key key = root["rules"][at++];
    key["antecedent"].set(rule.antecedent);
    key["support"].set(rule.support);
    key["confidence"].set(rule.confidence);
    key["lift"].set(rule.lift);
    key["judged_matches"].set(rule.judged_matches);
    key["precision"].set(rule.precision);
  }
}

void add_topic(const Run& run, const RewriteFigures& figures, Summary& summary) {
  const auto& [before, after, gpu_hours_saved, mean_gpus_saved, undersized] = figures;
  const Summary::Key root = summary["cure"];
  root["gpu_hours_saved"].set(gpu_hours_saved);
  root["gpus_saved"]["mean"].set(mean_gpus_saved);
  root["gpus_saved"]["peak"].set(before.peak_gpus - after.peak_gpus);
  const bool has_waits = before.wait.count > 0 && after.wait.count > 0;
  for (const auto& [key, figure] : kWaitFigures) {
    root["wait_change"][key].set(has_waits ? std::optional(after.wait.*figure - before.wait.*figure)
                                           : std::nullopt);
  }
  root["undersized_jobs"].set(undersized);
  add_outcome(root["before"], before);
  add_outcome(root["after"], after);
  for (const Rewrite& rewrite : run.trace->rewrite_log->applied) {
    const Summary::Key key = rewrite.workload.empty()
                                 ? root[rewrite.key]
                                 : summary["workloads"][rewrite.workload]["cure"][rewrite.key];
    key["changed"].set(rewrite.changed);
    key["unchanged"].set(Summary::Group{});
    for (const auto& [cause, jobs] : rewrite.unchanged) key["unchanged"][cause].set(jobs);
    for (const auto& [name, value] : rewrite.figures) key[name].set(value);
    for (const auto& [name, count] : rewrite.counts) key[name].set(count);
    add_rules(key, rewrite.rules);
  }
}

void add_topic(const Run& /*run*/, const NetworkFigures& network, Summary& summary) {
  const Summary::Key root = summary["network"];
  root["racks"].set(network.racks);
  root["pods"].set(network.pods);
  for (const PairKind& kind : kPairKinds) {
    const Crossings& pairs = network.*kind.crossings;
    root[kind.key]["mean"].set(pairs.mean_pairs);
    for (const Level level : kLevels) {
      root[kind.key][fmt::format("cross_{}", name_of(level))].set(
          pairs.mean_pairs > 0 ? std::optional(pairs.share[level]) : std::nullopt);
    }
  }
}

void add_topic(const Run& run, const std::vector<Exposure>& apps, Summary& summary) {
  for (const LossScope& scope : kLossScopes) {
    const bool is_known = !apps.empty() && (run.topics.network || scope.name == "node");
    const Summary::Key root = summary["worst_loss"][scope.name];
    const auto add = [&](const std::string& key, auto field) {
      const Exposure* worst = is_known ? &most_exposed(apps, scope, field) : nullptr;
      root[key].set(is_known ? Summary::Value(worst->*scope.loss.*field) : Summary::Value());
      root[key + "_app"].set(is_known ? run.workload().apps[worst->app] : Summary::Value());
    };
    add("instances", &Loss::instances);
    add("share", &Loss::share);
    add("mean_share", &Loss::mean_share);
  }
}

void add_topic(const Run& run, const Bill& bill, Summary& summary) {
  if (bill.cost) {
    summary["cost"]["total"].set(*bill.cost);
    summary["cost"]["per_gpu_hour"].set(per_gpu_hour(run, bill.cost_in_period));
    for (const PoolBill& pool : bill.pools) summary["cost"]["pools"][pool.pool].set(pool.cost);
  }
  if (const std::optional<Energy>& energy = bill.energy) {
    const Summary::Key root = summary["energy"];
    root["kwh"].set(energy->kwh);
    root["idle_kwh"].set(energy->idle_kwh);
    root["kwh_per_gpu_hour"].set(per_gpu_hour(run, energy->kwh_in_period));
    root["mean_kw"].set(energy->mean_kw);
    root["peak_kw"].set(energy->peak_kw);
    for (const PoolBill& pool : bill.pools) root["pools"][pool.pool].set(pool.kwh);
  }
}

}  // namespace

Summary summarize(const Run& run) {
  const RunFigures& figures = run.figures;
  Summary summary;
  summary["format"].set(kResultFormat);
  summary["seed"].set(static_cast<std::int64_t>(run.scenario.scheduler.rules.seed));
  summary["workload"]["format"].set(run.trace->format);
  summary["workload"]["synthetic"].set(run.trace->synthetic);
  summary["workload"]["estimated_run_times"].set(run.estimated_run_times());
  summary["workload"]["audit"].set(run.trace->audit);
  summary["cluster"]["nodes"].set(std::ssize(run.fleet.nodes));
  summary["cluster"]["gpus"].set(run.fleet.capacity().gpu / kWholeGpu);
  summary["cluster"]["pooled"].set(run.fleet.pooled);
  summary["cluster"]["cost_per_hour"].set(run.fleet.price());

  summary["scheduler"]["kind"].set(run.scenario.scheduler.kind);
  summary["scheduler"]["placement"].set(run.scenario.scheduler.placement);
  const SchedulerSpec& spec = run.scenario.scheduler;
  summary["scheduler"]["estimator"].set(
      spec.policies->kind(spec.kind).uses_estimator ? std::optional(spec.estimator) : std::nullopt);
  for (const char* key : {"queue", "blocking", "ties", "density_scope", "start_latency"})
    summary["scheduler"][key].set(run.scenario.document.spelling(join_keys("scheduler", key)));
  summary["scheduler"]["foreknowledge"].set(run.foreknowledge());
  summary["scheduler"]["foreknown_jobs"].set(run.foreknown_jobs);

  summary["makespan"].set(to_seconds(run.result.end));
  add_period(run, summary);
  add_job_figures(summary, figures.all);
  summary["queue"]["peak"].set(run.result.peaks.waiting);
  for (const Resource resource : kResources) {
    const Summary::Key key = summary["allocation"][name_of(resource)];
    key["mean"].set(figures.allocation[resource], &Allocation::mean);
    key["peak"].set(figures.allocation[resource], &Allocation::peak);
  }
  add_waiting(summary["waiting"], figures);
  summary["stranded_gpus"]["mean"].set(figures.mean_stranded_total);
  summary["stranded_gpus"]["peak"].set(figures.peak_stranded);
  for (const Reason cause : kStrandingCauses)
    summary["stranded_gpus"]["by_cause"][name_of(cause)].set(figures.mean_stranded[cause]);
  if (run.inflation) add_inflation(summary["inflation"], *run.inflation);
  summary["roles"].set(Summary::Group{});
  for (const JobFigures& role : figures.roles) add_job_figures(summary["roles"][role.role], role);
  run.topics.for_each([&](const auto& topic) { add_topic(run, topic, summary); });
  return summary;
}

void add_period(const Run& run, Summary& summary) {
  summary["period"]["from"].set(to_seconds(run.coverage.means.from));
  summary["period"]["to"].set(to_seconds(run.coverage.means.to));
}

void add_rewrites(const Run& run, Summary& summary) {
  if (run.topics.rewrites) add_topic(run, *run.topics.rewrites, summary);
}

}  // namespace berth
