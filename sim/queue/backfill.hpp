// EASY backfilling. A blocked job gets a reservation unless it could use a node that a job with an
// earlier reservation could, so that partitions do not wait for each other.
#pragma once

#include <deque>
#include <vector>

#include "sim/engine/actions.hpp"
#include "sim/queue/node_sets.hpp"
#include "sim/queue/reservation.hpp"

namespace berth {

class Backfill {
 public:
  explicit Backfill(const State& state);

  NodeSets& node_sets() { return node_sets_; }

  // How much longer a job is expected to run, once it starts.
  Time estimate(JobId job) const;

  void job_started(JobId job);
  void job_ended(JobId job);
  void close_node(NodeId node, std::int32_t times);

  // Reservations last for one pass.
  void begin_pass();
  bool may_reserve(JobId job) {
    return promises_.empty() || !node_sets_.of(state_.classes().id_of(job)).intersects(reserved_);
  }
  void reserve(JobId job);

  // Adds what the reservations leave. There must be one.
  void limit(FreedCapacity& freed) const;

  // The time until the last reservation that a job of this estimate would still be running at.
  std::optional<Time> window_passed_by(Time estimate) const;

  // The job gets its usual places if they delay no reservation, or else any on other nodes.
  Outcome try_start(JobId job, Time estimate, Actions& actions);

  // The first job with a reservation that the class shares a node with, or else the first of all.
  JobId in_the_way_of(ClassId id) const;

 private:
  struct Promise {
    JobId job;
    Reservation* reservation;
    Time window;  // until the reserved time
  };

  Reservation& unused_reservation(const JobClass& job);

  const State& state_;
  mutable NodeSets node_sets_;
  std::vector<Time> estimated_ends_;      // by job
  std::deque<Reservation> reservations_;  // as many as any pass has needed
  std::vector<std::int32_t> closures_;    // by node

  std::vector<Promise> promises_;
  NodeSets::Set reserved_;
  NodeSetMask unreserved_ = 0;
};

}  // namespace berth
