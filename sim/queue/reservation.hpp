// EASY backfilling's promise to one blocked job.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "sim/engine/state.hpp"

namespace berth {

// Keeps a second cluster, as it will stand at the reserved time if estimates hold. That time moves
// little from one pass to the next, so the cluster is moved with it and never rebuilt.
class Reservation {
 public:
  // `estimated_ends` is by job, for those that run. Keeps references to both.
  Reservation(const State& state, const std::vector<Time>& estimated_ends);

  void job_started(JobId job);
  void job_ended(JobId job);
  void close_node(NodeId node, std::int32_t times);

  // Reserves the earliest time at which the job fits, and returns how far off that is: kForever if
  // it takes the end of a job that may never end.
  Time reserve(const JobClass& job);

  // The last job to have had it; null before the first.
  const JobClass* holder() const { return reserved_; }

  // The totals that the reserved job leaves free.
  Resources spare() const { return future_->free() - reserved_->total; }

  // Whether the reserved job still fits if another keeps these places beyond the reserved time.
  bool survives(const JobClass& other, std::span<const Placement> placements);

  // Where the reserved job would go.
  std::span<const Placement> placements();

 private:
  using Running = std::set<std::pair<Time, JobId>>;

  bool fits() { return !future_->why_not(*reserved_, state_.draw()); }
  void occupy(JobId job);
  void vacate(JobId job);
  void advance_to(Time time);
  void retreat(Time now);

  const State& state_;
  std::unique_ptr<Allocator> future_;
  const std::vector<Time>& estimated_ends_;
  Running running_;                                // by estimated end
  Running::iterator first_held_ = running_.end();  // those before it are gone from the future
  Time horizon_ = 0;
  const JobClass* reserved_ = nullptr;
  bool may_be_earlier_ = true;
};

}  // namespace berth
