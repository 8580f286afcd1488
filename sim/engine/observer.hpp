// Follows one job through a run, and changes nothing.
#pragma once

#include <optional>
#include <span>

#include "sim/cluster/allocator.hpp"

namespace berth {

struct QuotaState {
  Amount quota = 0;
  Amount held = 0;  // by the holder's other jobs
};

struct WaitReport {
  WaitCause cause{};
  std::optional<JobId> behind{};  // the blocked job that holds it up, if any
};

class Observer {
 public:
  struct Moment {
    Time now;
    const JobClass& job;
    const Capacity& allocator;
    const PlacementPolicy& policy;
    std::optional<QuotaState> quota;
  };

  explicit Observer(JobId job) : job_(job) {}
  JobId job() const { return job_; }

  // After each instant that leaves it waiting.
  virtual void on_wait(const Moment& moment, const WaitReport& report) = 0;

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
