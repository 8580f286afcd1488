#include "analysis/run/figures.hpp"

namespace berth {
namespace {

// Over the nodes that model each resource.
Resources modelled_capacity(const Fleet& fleet) {
  const Resources pool = fleet.capacity();
  Resources total;
  for (const Node& node : fleet.nodes) {
    const Resources capacity = fleet.types[node.type].capacity();
    for (const Resource resource : kResources) {
      if ((fleet.pooled ? pool : capacity)[resource] != kUnlimited)
        total[resource] += capacity[resource];
    }
  }
  return total;
}

}  // namespace

JobFigures figures_of(const RunRecords& run, const JobGroup& group) {
  const Lifecycles simulated(run.workload, run.result, run.latency);
  JobFigures figures{.role = run.workload.roles[group.role.value_or(kNoName)],
                     .total = std::ssize(group.jobs),
                     .peak_running = group.role ? run.result.peaks.running_by_role[*group.role]
                                                : run.result.peaks.running,
                     .wait = stats_of(simulated.sample(group.jobs, wait_of)),
                     .jct = stats_of(simulated.sample(group.jobs, completion_time_of))};
  figures.delay =
      run.latency.empty() ? figures.wait : stats_of(simulated.sample(group.jobs, delay_of));
  if (run.is_calibrated)
    figures.calibration = calibration_error(run.workload, simulated, group.jobs);

  double served = 0;
  for (const JobId job : group.jobs) {
    const JobRecord& record = run.result.jobs[job];
    ++figures.in_state[record.state];
    figures.never_started += record.start ? 0 : 1;
    const Amount gpu = run.workload.total_request(run.workload.jobs()[job]).gpu;
    for (const Attempt& attempt : run.result.attempts_of(job)) {
      served += static_cast<double>(gpu) *
                static_cast<double>(attempt.end.value_or(run.result.end) - attempt.start);
    }
  }
  figures.gpu_hours = served / (kWholeGpu * kHour);
  return figures;
}

RunFigures figures_of(const RunRecords& run) {
  RunFigures figures;
  for (const JobGroup& group : group_by_role(run.workload)) {
    (group.role ? figures.roles.emplace_back() : figures.all) = figures_of(run, group);
  }

  const RunResult& result = run.result;
  // A run of one instant has no length to average over, so that instant stands for it.
  const auto mean = [&](double integral, Amount at_end) {
    return result.end > 0 ? integral / static_cast<double>(result.end)
                          : static_cast<double>(at_end);
  };
  const Sample& last = result.timeline.back();

  const Resources capacity = modelled_capacity(run.fleet);
  for (const Resource resource : kResources) {
    if (capacity[resource] == 0) continue;
    const auto whole = static_cast<double>(capacity[resource]);
    figures.allocation[resource] = {
        capacity[resource],
        mean(result.integrals.allocated[resource], last.allocated[resource]) / whole,
        static_cast<double>(result.peaks.allocated[resource]) / whole};
  }

  for (const Reason reason : kReasons) {
    for (const WaitKind kind : kWaitKinds) {
      const double seconds = result.integrals.waiting[reason][kind] / kSecond;
      figures.waiting[reason][kind] = seconds;
      figures.waiting_by_reason[reason] += seconds;
      figures.waiting_by_kind[kind] += seconds;
      figures.waiting_total += seconds;
    }
  }
  for (const Reason reason : kStrandingCauses) {
    figures.mean_stranded[reason] =
        mean(result.integrals.stranded[reason], last.stranded[reason]) / kWholeGpu;
    figures.mean_stranded_total += figures.mean_stranded[reason];
  }
  figures.peak_stranded = static_cast<double>(result.peaks.stranded) / kWholeGpu;
  return figures;
}

}  // namespace berth
