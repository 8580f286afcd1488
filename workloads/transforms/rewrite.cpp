#include "workloads/transforms/rewrite.hpp"

#include <utility>

namespace berth {

std::optional<Time> recorded_end(const Job& job) {
  if (job.recorded.end || job.recorded.end_is_lost) return job.recorded.end;
  if (job.duration) return job.recorded.start.value_or(job.eligible()) + *job.duration;
  return job.deletion;
}

void split_by_device(JobRequest& requested) {
  Resources& request = requested.shapes.front().request;
  const Amount devices = request.gpu / kWholeGpu;
  for (const Resource resource : kResources) request[resource] /= devices;
  requested.tasks.front().count = static_cast<std::int32_t>(devices);
  requested.job.totals_only = false;
  for (const auto measure :
       {&Usage::gpu_percent, &Usage::gpu_memory_gib, &Usage::peak_gpu_memory_gib, &Usage::cores,
        &Usage::memory_gib, &Usage::peak_memory_gib}) {
    if (std::optional<float>& value = requested.usage.*measure)
      *value /= static_cast<float>(devices);
  }
}

bool can_split(const JobRequest& requested) {
  const Resources& request = requested.shapes.front().request;
  return requested.job.totals_only && request.gpu > kWholeGpu && request.gpu % kWholeGpu == 0 &&
         request.gpu / kWholeGpu <= kMaxInstancesPerJob && request.rdma == 0 &&
         requested.tasks.front().max_per_node == kNoDensityCap;
}

Trace rewrite_requests(const Trace& trace, Rewrite rewrite, const RewriteFunction& function,
                       std::optional<Amount> gpu_memory) {
  const Workload& source = trace.workload;
  Trace result = trace;
  result.workload = source.with_names_only();
  Workload& workload = result.workload;
  workload.reserve(source.jobs().size());

  JobRequest requested;
  for (JobId id = 0; id < source.jobs().size(); ++id) {
    requested.id = id;
    requested.job = source.jobs()[id];
    const std::span<const Task> tasks = source.tasks(requested.job);
    requested.tasks.assign(tasks.begin(), tasks.end());
    requested.shapes.clear();
    for (const Task& task : tasks) requested.shapes.push_back(source.shapes()[task.shape]);
    requested.usage = trace.usage.empty() ? Usage() : trace.usage[id];

    const std::optional<std::string_view> why_not = function(requested, workload);
    ++(why_not ? rewrite.unchanged[std::string(*why_not)] : rewrite.changed);

    for (std::size_t at = 0; at < requested.tasks.size(); ++at)
      requested.tasks[at].shape = workload.intern(requested.shapes[at]);
    workload.add_job(std::move(requested.job), requested.tasks);
    if (!trace.usage.empty()) result.usage[id] = requested.usage;
  }

  RewriteLog log =
      trace.rewrite_log ? *trace.rewrite_log : RewriteLog{std::make_shared<const Trace>(trace)};
  log.applied.push_back(std::move(rewrite));
  if (gpu_memory) log.gpu_memory = gpu_memory;
  result.rewrite_log = std::make_shared<const RewriteLog>(std::move(log));
  return result;
}

}  // namespace berth
