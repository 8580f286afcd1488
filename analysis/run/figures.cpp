#include "analysis/run/figures.hpp"

#include "analysis/run/replay.hpp"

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

// `whole` is the capacity with every node there, and `mean` what was allocated on average.
Allocation allocation_of(const RunRecords& run, Resource resource, Amount whole, double mean) {
  const RunResult& result = run.result;
  const Period period = result.averaged();
  Allocation allocation{{{0, whole}}};
  auto mean_capacity = static_cast<double>(whole);
  for (const NodeChange& change : result.node_changes) {
    NodeCondition step;
    step.apply(change);
    const Amount amount = run.fleet.type_of(change.node).capacity()[resource];
    if (step.absent == 0 || amount == kUnlimited) continue;
    allocation.capacity.push_back(
        {change.time, allocation.capacity.back().value - step.absent * amount});
    mean_capacity -= static_cast<double>(step.absent * amount) *
                     ratio_of(period.overlap(change.time, kForever), period.length()).value_or(0);
  }
  allocation.mean = mean_capacity > 0 ? mean / mean_capacity : 0;
  allocation.peak =
      static_cast<double>(result.peaks.allocated[resource]) / static_cast<double>(whole);
  if (allocation.capacity.size() == 1) return allocation;
  const Period& counted = result.coverage.totals;
  for (std::size_t at = 0; at < result.timeline.size(); ++at) {
    const Sample& sample = result.timeline[at];
    const Time next = at + 1 < result.timeline.size() ? result.timeline[at + 1].time : kForever;
    if (counted.overlap(sample.time, next) > 0)
      allocation.peak =
          std::max(allocation.peak, allocation.share_at(sample.time, sample.allocated[resource]));
  }
  return allocation;
}

// Adds GPU thousandths x milliseconds. An attempt's work is spread evenly over its time, less the
// part at its end that was lost.
void add_gpu_time(const RunRecords& run, JobId job, const Period& period, GpuHours& sums) {
  const Job& details = run.workload.jobs()[job];
  const auto gpu = static_cast<double>(run.workload.total_request(details).gpu);
  const Time latency = run.latency.empty() ? 0 : run.latency[job];
  for (const Attempt& attempt : run.result.attempts_of(job)) {
    const Time end = attempt.end.value_or(period.to);
    sums.held += gpu * static_cast<double>(period.overlap(attempt.start, end));
    if (!details.duration) {
      sums.served += gpu * static_cast<double>(period.overlap(attempt.start + latency, end));
      continue;
    }
    const Time useful = end - attempt.lost - attempt.start;
    sums.served +=
        gpu * static_cast<double>(attempt.work) *
        ratio_of(period.overlap(attempt.start, attempt.start + useful), useful).value_or(0);
  }
}

}  // namespace

JobFigures figures_of(const RunRecords& run, const JobGroup& group) {
  const RunResult& result = run.result;
  const Lifecycles simulated(run.workload, result, run.latency);
  const std::vector<JobId> jobs = arriving_in(result.coverage.totals, run.workload, group.jobs);
  JobFigures figures{
      .role = run.workload.roles[group.role.value_or(kNoName)],
      .total = std::ssize(jobs),
      .peak_running = group.role ? result.peaks.running_by_role[*group.role] : result.peaks.running,
      .wait = stats_of(simulated.sample(jobs, wait_of)),
      .jct = stats_of(simulated.sample(jobs, completion_time_of))};
  figures.delay = run.latency.empty() ? figures.wait : stats_of(simulated.sample(jobs, delay_of));
  if (run.is_calibrated) figures.calibration = calibration_error(run.workload, simulated, jobs);
  for (const JobId job : jobs) {
    ++figures.in_state[result.jobs[job].state];
    figures.never_started += result.jobs[job].start ? 0 : 1;
    figures.unserved += result.was_served(job) ? 0 : 1;
  }

  GpuHours sums;
  const Period period = result.totalled();
  for (const JobId job : group.jobs) add_gpu_time(run, job, period, sums);
  figures.gpu_hours = {sums.served / (kWholeGpu * kHour), sums.held / (kWholeGpu * kHour)};
  return figures;
}

double gpu_hours_served_in(const Period& period, const RunRecords& run) {
  GpuHours sums;
  for (JobId job = 0; job < run.result.jobs.size(); ++job) add_gpu_time(run, job, period, sums);
  return sums.served / (kWholeGpu * kHour);
}

RunFigures figures_of(const RunRecords& run) {
  RunFigures figures;
  for (const JobGroup& group : group_by_role(run.workload)) {
    (group.role ? figures.roles.emplace_back() : figures.all) = figures_of(run, group);
  }

  const RunResult& result = run.result;
  const Period period = result.averaged();
  const auto after_end = static_cast<double>(period.overlap(result.end, kForever));
  const auto mean = [&](double integral, Amount at_end) {
    return (integral + static_cast<double>(at_end) * after_end) /
           static_cast<double>(period.length());
  };
  const Sample& last = result.timeline.back();

  const Resources capacity = modelled_capacity(run.fleet);
  for (const Resource resource : kResources) {
    if (capacity[resource] == 0) continue;
    figures.allocation[resource] =
        allocation_of(run, resource, capacity[resource],
                      mean(result.integrals.allocated[resource], last.allocated[resource]));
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
