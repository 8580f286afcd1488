// Makes room for a job by evicting borrowers of quota, and jobs of lower priority.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "sim/engine/actions.hpp"
#include "sim/queue/quotas.hpp"

namespace berth {

class Preemption {
 public:
  // Keeps references to its arguments. `quotas` may be null.
  Preemption(const State& state, const Quotas* quotas);

  // Once the quotas know of the change.
  void job_started(JobId job);
  void job_stopped(JobId job);
  void close_node(NodeId node, std::int32_t times);

  // Returns the victims, if the job has started.
  std::optional<std::vector<JobId>> try_start(JobId job, Actions& actions);

  // The cluster without every job that any could evict. Null if none can preempt.
  const Allocator* emptiest() const {
    return without_victims_.empty() ? nullptr : without_victims_.rbegin()->second.get();
  }

 private:
  // In the order of eviction: the lowest priority first, and then the latest to start.
  struct Resident {
    std::int32_t priority = 0;
    std::int64_t earliness = 0;
    JobId job = 0;

    auto operator<=>(const Resident&) const = default;
  };

  struct Holder {
    Amount borrowed = 0;
    std::map<std::int64_t, JobId> borrowers{};  // the latest first
  };

  Resident resident(JobId job) const { return {classes_.of(job).priority, earliness_[job], job}; }
  void settle(JobId job);
  void stop_borrowing(Holder& holder, JobId job);
  bool is_hopeless(const JobClass& job);

  bool by_priority_;
  const JobClasses& classes_;
  const State& state_;
  const Quotas* quotas_;
  bool reclaims_;
  std::vector<std::int64_t> earliness_;  // by job
  std::int64_t starts_ = 0;
  std::set<Resident> residents_;
  std::set<Resident> borrowers_;
  std::map<NameId, Holder> holders_;

  // For some priorities, the cluster without the jobs below it and without borrowers. That refuses
  // most hopeless jobs at once, where a trial would evict everything first.
  std::map<std::int32_t, std::unique_ptr<Allocator>> without_victims_;
};

}  // namespace berth
