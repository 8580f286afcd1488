#include "sim/model/workload.hpp"

#include <utility>

namespace berth {
namespace {

QuickHash hash_of(const Shape& shape) {
  constexpr std::uint64_t kOdd = 0xbf58476d1ce4e5b9U;
  const Resources& request = shape.request;
  std::uint64_t sum = 0;
  for (const Amount part :
       {request.cpu, request.memory, request.disk, request.gpu, request.rdma, shape.gpu_memory,
        Amount{shape.role}, Amount{shape.labels}, Amount{shape.gpu_models}}) {
    sum = sum * kOdd + static_cast<std::uint64_t>(part);
  }
  QuickHash hash;
  hash.add(sum);
  return hash;
}

}  // namespace

Workload Workload::with_names_only() const {
  Workload copy;
  for (const auto table :
       {&Workload::apps, &Workload::roles, &Workload::users, &Workload::groups, &Workload::teams,
        &Workload::partitions, &Workload::qos_levels, &Workload::statuses, &Workload::selectors}) {
    copy.*table = this->*table;
  }
  return copy;
}

ShapeId Workload::intern(const Shape& shape) {
  if (!shapes_.empty() && shapes_[latest_shape_] == shape) return latest_shape_;
  latest_shape_ = shape_ids_.find_or_add(hash_of(shape), static_cast<ShapeId>(shapes_.size()),
                                         [&](ShapeId known) { return shapes_[known] == shape; });
  if (latest_shape_ == shapes_.size()) shapes_.push_back(shape);
  return latest_shape_;
}

JobId Workload::add_job(Job job, std::span<const Task> tasks) {
  job.first_task = static_cast<std::uint32_t>(tasks_.size());
  job.task_count = static_cast<std::uint32_t>(tasks.size());
  for (const Task& task : tasks) tasks_.push_back(task);
  jobs_.push_back(std::move(job));
  return static_cast<JobId>(jobs_.size() - 1);
}

void Workload::reserve(std::size_t jobs) {
  jobs_.reserve(jobs);
  tasks_.reserve(jobs);
}

Resources Workload::total_request(const Job& job) const {
  Resources total;
  for (const Task& task : tasks(job)) total += shapes_[task.shape].request * task.count;
  return total;
}

std::int64_t Workload::instance_count(const Job& job) const {
  std::int64_t count = 0;
  for (const Task& task : tasks(job)) count += task.count;
  return count;
}

}  // namespace berth
