#include "run/results/rewrite_figures.hpp"

#include <algorithm>

#include "analysis/run/replay.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth {
namespace {

RewriteFigures::Outcome outcome_of(const Run& run, const RewriteLog& rewrite_log) {
  RewriteFigures::Outcome outcome{
      .gpu_hours = run.figures.all.gpu_hours,
      .peak_gpus = static_cast<double>(run.result.peaks.allocated.gpu) / kWholeGpu,
      .wait = run.figures.all.wait,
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

RewriteFigures measure_rewrites(const Run& original, const Run& run) {
  const RewriteLog& rewrite_log = *run.trace->rewrite_log;
  RewriteFigures figures{outcome_of(original, rewrite_log), outcome_of(run, rewrite_log)};
  const Time horizon = horizon_of(run.result);
  const auto gpus_of = [](const Workload& workload, JobId job) {
    return static_cast<double>(workload.total_request(workload.jobs()[job]).gpu) / kWholeGpu;
  };
  double saved = 0;  // GPU-milliseconds
  for (JobId job = 0; job < run.result.jobs.size(); ++job) {
    const double less = gpus_of(original.workload(), job) - gpus_of(run.workload(), job);
    if (less > 0 && uses_more_than_it_asks(*run.trace, job)) ++figures.undersized;
    for (const Attempt& attempt : run.result.attempts_of(job)) {
      saved += less * static_cast<double>(attempt.end.value_or(horizon) - attempt.start);
    }
  }
  figures.gpu_hours_saved = saved / kHour;
  figures.mean_gpus_saved = saved / static_cast<double>(horizon);
  return figures;
}

}  // namespace berth
