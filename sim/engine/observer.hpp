// Follows one job through a run, and changes nothing.
#pragma once

#include <optional>
#include <span>

#include "sim/cluster/allocator.hpp"

namespace berth {

class Quotas;

class Observer {
 public:
  struct Moment {
    Time now;
    const JobClass& job;
    const Allocator& allocator;
    const PlacementPolicy& policy;
    const Quotas* quotas;  // null if there are none
  };

  explicit Observer(JobId job) : job_(job) {}
  JobId job() const { return job_; }

  // After each instant that leaves it waiting. `behind` is the blocked job that holds it up, if
  // any.
  virtual void on_wait(const Moment& moment, WaitCause cause, std::optional<JobId> behind) = 0;

  // The allocator already holds the placements.
  virtual void on_start(const Moment& moment, std::span<const Placement> placements) = 0;

  // It is dropped; or it is unschedulable, and the allocator is that of the empty cluster.
  virtual void on_refusal(const Moment& moment) = 0;

  // It is one of the two. Comes before the preemptor's start.
  virtual void on_preemption(Time now, JobId preemptor, JobId victim) = 0;

 protected:
  ~Observer() = default;

 private:
  JobId job_;
};

}  // namespace berth
