// The decisions that a scheduler can make.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/engine/simulation.hpp"
#include "sim/engine/state.hpp"

namespace berth {

class Transitions;

// Each action is checked before it changes anything, and throws InvalidDecision if it is wrong.
class Actions {
 public:
  // Starts a waiting job where the placement policy would, or on `nodes`: one for each instance in
  // the order of the job's tasks, or one for them all. start() is for a job that must fit.
  bool try_start(JobId job, std::span<const NodeId> nodes = {});
  void start(JobId job, std::span<const NodeId> nodes = {});

  // As try_start(), but off the nodes of `avoid`, and only if `accepts` the places that are found.
  using Accepts = std::function<bool(std::span<const Placement>)>;
  Outcome try_start_if(JobId job, const Accepts& accepts = {},
                       std::span<const Placement> avoid = {});

  // Takes running jobs from `next_victim` until the job fits, and spares those that are not in its
  // way. It stops the others, as suspended or preempted, and returns them in file order. If the job
  // never fits, nothing changes.
  using NextVictim = std::function<std::optional<JobId>()>;
  std::optional<std::vector<JobId>> try_displacing(JobId job, const NextVictim& next_victim,
                                                   EndCause cause);

  // The job keeps its work and waits. It pays the scenario's `restart_cost` when it resumes.
  void suspend(JobId job);

  // The waiting job leaves for good. By default the reason is what it would be waiting for.
  void drop(JobId job, std::optional<Reason> reason = {});

  // A batch job must spend this much more time on its nodes before it does any more work.
  void add_overhead(JobId job, Time overhead);

  // A running batch job works at this speed until it stops. Each attempt begins at speed 1.
  void set_speed(JobId job, double speed);

  // A waiting job that holds out for some nodes accepts the next kind too.
  void widen(JobId job);

  // The time must be later than now. A run in which no job waits or will end does not go on for it.
  void wake_at(Time time);
  void cancel_wake(Time time) { wakes_.erase(time); }

  // For adapters, which check what they translate. `problem` follows the scheduler's title.
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  friend class EventLoop;

  Actions(Transitions& transitions, const Simulation& simulation);

  Time next_wake() const { return wakes_.empty() ? kForever : *wakes_.begin(); }

  // Before each call of the scheduler, with whether anything but its own wake-up has brought it.
  void begin_call(bool has_events);

  [[noreturn]] void refuse_job(JobId job, std::string_view deed, std::string_view needed) const;
  void expect_waiting(JobId job, std::string_view deed) const;
  void expect_running(JobId job, std::string_view deed) const;
  std::optional<Refusal> try_start_on(JobId job, std::span<const NodeId> nodes);
  void count_stops(std::int64_t jobs);

  Transitions& transitions_;
  const Simulation& simulation_;
  const State& state_;
  std::set<Time> wakes_;

  // By job: the last trial in which it was offered as a victim. A second offer is passed over.
  std::vector<std::uint64_t> offered_in_;
  std::uint64_t trials_ = 0;

  // Since the last arrival, end, eviction or planned change of a node.
  std::int64_t idle_wakes_ = 0;
  std::int64_t idle_stops_ = 0;
};

}  // namespace berth
