// Moves jobs between waiting, running and gone, and keeps the records of it.
#pragma once

#include <span>
#include <vector>

#include "sim/engine/end_queue.hpp"
#include "sim/engine/observer.hpp"
#include "sim/engine/scheduler.hpp"
#include "sim/engine/state.hpp"
#include "sim/engine/timeline.hpp"
#include "sim/engine/wait_ledger.hpp"

namespace berth {

// It trusts its callers: the engine, for what happens to jobs, and Actions, for what is decided.
class Transitions {
 public:
  explicit Transitions(const Simulation& simulation);

  const State& state() const { return state_; }
  Scheduler& scheduler() { return *scheduler_; }
  Allocator& allocator() { return *state_.allocator_; }
  void set_clock(Time now) { state_.now_ = now; }

  // In a long trace, a job's data is not in the CPU's cache when its event comes up, unless this
  // comes first.
  // Unless it is inlined, GCC takes such a function for one without effect, and drops the call.
  [[gnu::always_inline]] void prefetch(JobId job) const {
    __builtin_prefetch(&state_.result_.jobs[job].start);
    __builtin_prefetch(&state_.result_.jobs[job].state);
    __builtin_prefetch(&state_.slots_[job]);
    state_.classes().prefetch(job);
  }

  // Likewise for a waiting job, while a place is sought for it.
  [[gnu::always_inline]] void prefetch_start(JobId job) const {
    __builtin_prefetch(&state_.live(job).duration);
    __builtin_prefetch(&state_.live(job).progress);
    __builtin_prefetch(&state_.result_.attempts[job]);
    __builtin_prefetch(&state_.result_.attempts[job].placement_count);
    ledger_.prefetch(job);
  }

  // Returns false if the job is unschedulable.
  bool arrive(JobId job, Time work_done);

  // The allocator must already hold the job that starts, and no longer the one that stops.
  void start(JobId job, std::span<const Placement> placements);
  void stop(JobId job, EndCause cause);

  void drop(JobId job, Reason reason);
  void widen(JobId job);
  void add_overhead(JobId job, Time overhead);
  void set_rate(JobId job, Rate rate);
  void change_node(const NodeChange& change, Changes& changes);

  // When the next job finishes or is deleted, or kForever; and makes that happen.
  Time next_end();
  void end_next(Changes& changes);

  // After each call of the scheduler, and after the last of an instant.
  void forget_leavers();
  void close_instant();

  RunResult finish() &&;

 private:
  const Job& details(JobId job) const { return state_.workload_.jobs()[job]; }
  JobRecord& record(JobId job) { return state_.result_.jobs[job]; }
  State::LiveJob& live(JobId job) { return state_.live_[state_.slots_[job]]; }
  Time latency(JobId job) const;
  Observer* observer_of(JobId job) const;
  Observer::Moment moment(JobId job, const Capacity& capacity) const;

  void pop_end();
  void join(JobList& list, JobId job);
  void schedule_end(JobId job);
  void leave_nodes(JobId job);
  void stop_waiting(JobId job, JobState state);
  void review_waits();

  const Simulation& simulation_;
  State state_;
  std::unique_ptr<Scheduler> scheduler_;
  Timeline timeline_;

  EndQueue ends_;
  std::vector<JobId> leaving_;  // since the last call of the scheduler
  std::vector<std::uint32_t> spare_slots_;
  bool has_outdated_ends_ = false;
  std::vector<std::vector<JobId>> by_node_;  // a job for each of its rows; empty if no node changes

  WaitLedger ledger_;
  std::vector<JobId> moved_;      // widened or stopped at this instant
  std::vector<JobId> arrived_;    // at this instant
  bool cluster_changed_ = false;  // since the reasons for waiting were last reviewed
};

}  // namespace berth
