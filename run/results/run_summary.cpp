#include "run/results/run_summary.hpp"

#include "run/inflation.hpp"

namespace berth {
namespace {

// `root` is the summary itself, or one of its keys.
void add_job_figures(auto&& root, const JobFigures& figures) {
  root["jobs"]["total"].set(figures.total);
  for (const JobState state : kJobStates) root["jobs"][name_of(state)].set(figures.in_state[state]);
  root["jobs"]["never_started"].set(figures.never_started);
  root["wait"].set(figures.wait);
  root["delay"].set(figures.delay);
  root["jct"].set(figures.jct);
  root["concurrency"]["peak"].set(figures.peak_running);
  root["gpu_hours_served"].set(figures.gpu_hours);
  if (const auto& error = figures.calibration) {
    root["calibration"]["ks_distance"].set(error->ks_distance);
    root["calibration"]["recorded"].set(error->recorded);
    root["calibration"]["calibrated"].set(error->calibrated);
  }
}

void add_allocation(const Summary::Key& root, const RunFigures& figures) {
  for (const Resource resource : kResources) {
    const std::optional<Allocation>& allocation = figures.allocation[resource];
    root[name_of(resource)]["mean"].set(allocation ? std::optional(allocation->mean)
                                                   : std::nullopt);
    root[name_of(resource)]["peak"].set(allocation ? std::optional(allocation->peak)
                                                   : std::nullopt);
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

}  // namespace

void add_group_figures(const Summary::Key& root, const JobFigures& figures) {
  add_job_figures(root, figures);
}

Summary summarize(const Run& run) {
  const RunFigures& figures = run.figures;
  Summary summary;
  summary["format"].set(kResultFormat);
  summary["seed"].set(static_cast<std::int64_t>(run.scenario.scheduler.rules.seed));
  summary["workload"]["format"].set(run.trace->format);
  summary["workload"]["synthetic"].set(run.trace->synthetic);
  summary["workload"]["audit"].set(run.trace->audit);
  summary["cluster"]["nodes"].set(std::ssize(run.fleet.nodes));
  summary["cluster"]["gpus"].set(run.fleet.capacity().gpu / kWholeGpu);
  summary["cluster"]["pooled"].set(run.fleet.pooled);
  summary["cluster"]["cost_per_hour"].set(run.fleet.price());

  summary["scheduler"]["kind"].set(run.scenario.scheduler.kind);
  summary["scheduler"]["placement"].set(run.scenario.scheduler.placement);
  summary["scheduler"]["estimator"].set(run.scenario.scheduler.estimator);
  for (const char* key : {"queue", "blocking", "ties", "density_scope", "start_latency"})
    summary["scheduler"][key].set(run.scenario.document.spelling(join_keys("scheduler", key)));

  summary["makespan"].set(to_seconds(run.result.end));
  add_job_figures(summary, figures.all);
  summary["queue"]["peak"].set(run.result.peaks.waiting);
  add_allocation(summary["allocation"], figures);
  add_waiting(summary["waiting"], figures);
  summary["stranded_gpus"]["mean"].set(figures.mean_stranded_total);
  summary["stranded_gpus"]["peak"].set(figures.peak_stranded);
  for (const Reason cause : kStrandingCauses)
    summary["stranded_gpus"]["by_cause"][name_of(cause)].set(figures.mean_stranded[cause]);
  if (run.inflation) add_inflation(summary["inflation"], *run.inflation);
  summary["roles"].set(Summary::Group{});
  for (const JobFigures& role : figures.roles) add_job_figures(summary["roles"][role.role], role);
  add_topics(run, summary);
  return summary;
}

}  // namespace berth
