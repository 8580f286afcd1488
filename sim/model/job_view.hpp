// What a policy may know of a job.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "sim/model/workload.hpp"

namespace berth {

// The view carries the job's own workload, so its tasks cannot be looked up in another. It leaves
// out the real duration, which only an estimator is told. The workload must outlive it.
class JobView {
 public:
  JobView(const Workload& workload, JobId id) : workload_(&workload), job_(&workload.jobs()[id]) {}

  JobId id() const { return static_cast<JobId>(job_ - workload_->jobs().data()); }
  std::string_view name() const { return job_->name; }
  Time submit() const { return job_->submit; }
  Time eligible() const { return job_->eligible(); }
  std::int32_t priority() const { return job_->priority; }
  bool is_service() const { return !job_->duration; }
  bool one_per_node() const { return job_->one_per_node; }
  bool is_exclusive() const { return job_->exclusive; }
  std::optional<Time> time_limit() const { return job_->time_limit; }
  std::optional<Time> recorded_estimate() const { return job_->estimate; }

  NameId user() const { return job_->user; }
  NameId group() const { return job_->group; }

  struct Names {
    std::string_view app, role, user, group, team, partition, qos;
  };
  Names names() const {
    return {workload_->apps[job_->app],      workload_->roles[job_->role],
            workload_->users[job_->user],    workload_->groups[job_->group],
            workload_->teams[job_->team],    workload_->partitions[job_->partition],
            workload_->qos_levels[job_->qos]};
  }

  std::span<const Task> tasks() const { return workload_->tasks(*job_); }
  const Shape& shape(const Task& task) const { return workload_->shapes()[task.shape]; }
  std::string_view role_of(const Task& task) const { return workload_->roles[shape(task).role]; }
  Resources total_request() const { return workload_->total_request(*job_); }
  std::int64_t instance_count() const { return workload_->instance_count(*job_); }

 private:
  const Workload* workload_;
  const Job* job_;
};

}  // namespace berth
