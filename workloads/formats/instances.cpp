#include "workloads/formats/instances.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

namespace berth {
namespace {

constexpr std::array<std::pair<std::optional<float> Usage::*, Resource>, 6> kUsedResources{
    {{&Usage::gpu_percent, Resource::gpu},
     {&Usage::gpu_memory_gib, Resource::gpu},
     {&Usage::peak_gpu_memory_gib, Resource::gpu},
     {&Usage::cores, Resource::cpu},
     {&Usage::memory_gib, Resource::memory},
     {&Usage::peak_memory_gib, Resource::memory}}};

Usage part_of_usage(Usage usage, const auto& share_of) {
  for (const auto& [measure, resource] : kUsedResources) {
    if (std::optional<float>& value = usage.*measure)
      *value = static_cast<float>(double{*value} * share_of(resource));
  }
  return usage;
}

Amount most_cores_on_a_node(const Workload& workload, const Job& job) {
  Amount most = 0;
  for (const Task& task : workload.tasks(job))
    most = std::max(most, workload.shapes()[task.shape].request.cpu);
  return job.totals_only ? 0 : most;
}

}  // namespace

void spread_over(std::int64_t nodes, const Shape& total, Workload& workload,
                 std::vector<Task>& tasks, Amount gpu_grain) {
  if (nodes == 1) return tasks.push_back({workload.intern(total), 1});
  const Resources usual_grain{.cpu = kCore, .memory = 1, .disk = 1, .gpu = gpu_grain, .rdma = 1};
  for (std::int64_t done = 0; done < nodes;) {
    Shape each = total;
    std::int64_t next = nodes;
    for (const Resource resource : kResources) {
      const Amount amount = total.request[resource];
      const Amount grain = amount % usual_grain[resource] == 0 ? usual_grain[resource] : 1;
      const std::int64_t larger = amount / grain % nodes;
      each.request[resource] = (amount / grain / nodes + (done < larger ? 1 : 0)) * grain;
      if (done < larger) next = std::min(next, larger);
    }
    if (each.request.gpu == 0) each = {.request = each.request, .role = each.role};
    tasks.push_back({workload.intern(each), static_cast<std::int32_t>(next - done)});
    done = next;
  }
}

Usage usage_by_instance(const Usage& total, const Workload& workload, JobId id) {
  const Job& job = workload.jobs()[id];
  const double even = 1 / static_cast<double>(workload.instance_count(job));
  Usage mean = part_of_usage(total, [&](Resource /*any*/) { return even; });
  if (job.task_count == 1) return mean;
  const PerResource<double> all = workload.total_request(job).as<double>();
  std::vector<Usage> by_task;
  for (const Task& task : workload.tasks(job)) {
    const PerResource<double> own = workload.shapes()[task.shape].request.as<double>();
    by_task.push_back(part_of_usage(total, [&](Resource resource) {
      return all[resource] > 0 ? own[resource] / all[resource] : even;
    }));
  }
  mean.by_task = std::make_shared<const std::vector<Usage>>(std::move(by_task));
  return mean;
}

// Slurm also adds cores to fill a core's threads, and for each GPU that was asked for.
void WholeNodes::note(JobId job, const Size& given, const Size& asked) {
  if (given.nodes == 0 || asked.total.cpu == 0) return;
  if (asked.total.gpu == 0) {
    if (given.total.cpu > 2 * asked.total.cpu) with_more_cores_.push_back(job);
  } else if (given.total.gpu / given.nodes >
                 asked.total.gpu / std::max<std::int64_t>(asked.nodes, 1) &&
             given.total.gpu > asked.total.gpu) {
    with_more_gpus_.push_back(job);
  }
}

// Slurm adds cores for memory too, so they must be as many as any job there had on a node.
void WholeNodes::mark_exclusive(Workload& workload) const {
  for (const JobId job : with_more_gpus_) workload.edit_job(job).exclusive = true;
  if (with_more_cores_.empty()) return;
  std::vector<Amount> most(workload.partitions.size());
  for (const Job& job : workload.jobs())
    most[job.partition] = std::max(most[job.partition], most_cores_on_a_node(workload, job));
  for (const JobId id : with_more_cores_) {
    Job& job = workload.edit_job(id);
    job.exclusive = job.exclusive || most_cores_on_a_node(workload, job) == most[job.partition];
  }
}

}  // namespace berth
