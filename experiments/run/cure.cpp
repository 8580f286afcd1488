#include "experiments/run/cure.hpp"

#include <algorithm>

#include "analysis/holdings.hpp"
#include "workloads/cure.hpp"

namespace berth {
namespace {

CureFigures::Outcome outcome_of(const Run& run, const Cure& cure) {
  CureFigures::Outcome outcome{
      .gpu_hours = run.figures.all.gpu_hours,
      .peak_gpus = static_cast<double>(run.result.peaks.allocated.gpu) / kWholeGpu,
      .wait = run.figures.all.wait,
      .never_started = run.figures.all.never_started,
      .timeline = run.result.timeline};
  if (!run.fleet.pooled) {
    outcome.oversubscription = oversubscription_of(*run.trace, run.placed_workload(), run.fleet,
                                                   run.result, cure.gpu_memory);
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

CureFigures measure_cure(const Run& run, Backend backend) {
  const Cure& cure = *run.trace->cure;
  Run uncured = prepare_run(run.scenario, cure.before, {});
  uncured.node_changes = run.node_changes;  // a plan adds the loss of a rack to the scenario's
  simulate_run(uncured, backend, {}, nullptr);

  CureFigures figures{outcome_of(uncured, cure), outcome_of(run, cure)};
  const Time horizon = horizon_of(run.result);
  const auto gpus_of = [](const Workload& workload, JobId job) {
    return static_cast<double>(workload.total_request(workload.jobs()[job]).gpu) / kWholeGpu;
  };
  double saved = 0;  // GPU-milliseconds
  for (JobId job = 0; job < run.result.jobs.size(); ++job) {
    const double less = gpus_of(uncured.workload(), job) - gpus_of(run.workload(), job);
    if (less > 0 && uses_more_than_it_asks(*run.trace, job)) ++figures.undersized;
    run.result.for_each_stay(job, [&](const Stay& stay) {
      saved += less * static_cast<double>(stay.end.value_or(horizon) - stay.start);
    });
  }
  figures.gpu_hours_saved = saved / kHour;
  figures.mean_gpus_saved = saved / static_cast<double>(horizon);
  return figures;
}

}  // namespace berth
