// What decides which jobs run. docs/development.md shows how to write one.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/engine/actions.hpp"
#include "sim/engine/observer.hpp"
#include "sim/engine/state.hpp"

namespace berth {

// What has happened since the scheduler was last called, in the order in which it happened. The
// state answers for the jobs that have left until the call returns.
struct Changes {
  std::vector<JobId> resident;   // the run began with them on their nodes
  std::vector<JobId> finished;   // or given up, after too many failures
  std::vector<JobId> cancelled;  // deleted while they waited
  std::vector<NodeChange> nodes;
  std::vector<JobId> evicted;  // by the failure of a node; they wait again
  std::vector<JobId> arrived;
};

class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // Called at time 0, after each instant's events, and when it has asked to be woken. A job of no
  // length brings a further call at the same instant. Each action changes the state at once.
  virtual void on_instant(const Changes& changes, const State& state, Actions& actions) = 0;

  // Why jobs of this class could never start, whatever is free. They are then unschedulable.
  virtual std::optional<Reason> refuses(const JobClass& /*job*/) const { return std::nullopt; }

  // The rest tell why jobs wait, and change no decision. By default a job waits for what the
  // cluster lacks or, if it fits, for the scheduler.

  // Jobs of one account wait for the same cause. Accounts are below the number of classes.
  virtual std::uint32_t account_of(JobId job, const State& state) const {
    return state.classes().id_of(job);
  }
  virtual WaitCause diagnose(std::uint32_t account, const State& state) const {
    return state.why_not(state.classes()[account]).value_or(kHeldByScheduler);
  }
  virtual WaitReport explain(JobId job, const State& state) const {
    return {diagnose(account_of(job, state), state)};
  }
  virtual Blocking blocking() const { return Blocking::skip; }
  virtual std::optional<QuotaState> quota_of(const JobClass& /*job*/) const { return std::nullopt; }
};

}  // namespace berth
