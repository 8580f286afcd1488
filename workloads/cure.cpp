#include "workloads/cure.hpp"

#include <utility>

namespace berth {

std::optional<Time> recorded_end(const Job& job) {
  if (job.recorded.end || job.recorded.end_is_lost) return job.recorded.end;
  if (job.duration) return job.recorded.start.value_or(job.submit) + *job.duration;
  return job.deletion;
}

void split_by_device(Patient& patient) {
  Resources& request = patient.shapes.front().request;
  const Amount devices = request.gpu / kWholeGpu;
  for (const Resource resource : kResources) request[resource] /= devices;
  patient.tasks.front().count = static_cast<std::int32_t>(devices);
  patient.job.totals_only = false;
  for (const auto measure :
       {&Usage::gpu_percent, &Usage::gpu_memory_gib, &Usage::peak_gpu_memory_gib, &Usage::cores,
        &Usage::memory_gib, &Usage::peak_memory_gib}) {
    if (std::optional<float>& value = patient.usage.*measure) *value /= static_cast<float>(devices);
  }
}

bool can_split(const Patient& patient) {
  const Resources& request = patient.shapes.front().request;
  return patient.job.totals_only && request.gpu > kWholeGpu && request.gpu % kWholeGpu == 0 &&
         request.gpu / kWholeGpu <= kMaxInstancesPerJob && request.rdma == 0 &&
         patient.tasks.front().max_per_node == kNoDensityCap;
}

Trace treat(const Trace& trace, Treatment treatment, const Remedy& remedy,
            std::optional<Amount> gpu_memory) {
  const Workload& source = trace.workload;
  Trace result = trace;
  result.workload = source.with_names_only();
  Workload& workload = result.workload;
  workload.reserve(source.jobs().size());

  Patient patient;
  for (JobId id = 0; id < source.jobs().size(); ++id) {
    patient.id = id;
    patient.job = source.jobs()[id];
    const std::span<const Task> tasks = source.tasks(patient.job);
    patient.tasks.assign(tasks.begin(), tasks.end());
    patient.shapes.clear();
    for (const Task& task : tasks) patient.shapes.push_back(source.shapes()[task.shape]);
    patient.usage = trace.usage.empty() ? Usage() : trace.usage[id];

    const std::optional<std::string_view> why_not = remedy(patient, workload);
    ++(why_not ? treatment.unchanged[std::string(*why_not)] : treatment.changed);

    for (std::size_t at = 0; at < patient.tasks.size(); ++at)
      patient.tasks[at].shape = workload.intern(patient.shapes[at]);
    workload.add_job(std::move(patient.job), patient.tasks);
    if (!trace.usage.empty()) result.usage[id] = patient.usage;
  }

  Cure cure = trace.cure ? *trace.cure : Cure{std::make_shared<const Trace>(trace)};
  cure.treatments.push_back(std::move(treatment));
  if (gpu_memory) cure.gpu_memory = gpu_memory;
  result.cure = std::make_shared<const Cure>(std::move(cure));
  return result;
}

}  // namespace berth
