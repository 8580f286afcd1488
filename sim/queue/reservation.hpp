// EASY backfilling's promise to the first blocked job.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "sim/cluster/allocator.hpp"

namespace berth {

// Keeps a second cluster, as it will stand at the reserved time if estimates hold. That time moves
// little from one pass to the next, so the cluster is moved with it and never rebuilt.
class Reservation {
 public:
  // `future` must be empty. `result` is where the placements of running jobs are looked up.
  Reservation(std::unique_ptr<Allocator> future, const JobClasses& classes,
              const RunResult& result);

  void job_started(JobId job, Time estimated_end);
  void job_ended(JobId job, Time estimated_end);
  void close_node(NodeId node, std::int32_t times);

  // Reserves the earliest time at which the job fits, and returns how far off that is: kForever if
  // it takes the end of a job that may never end.
  Time reserve(const JobClass& job, Time now, std::uint64_t draw);

  // The totals that the reserved job leaves free.
  Resources spare() const { return future_->free() - reserved_->total; }

  // Whether the reserved job still fits if another keeps these places beyond the reserved time.
  bool survives(const JobClass& other, std::span<const Placement> placements, std::uint64_t draw);

  // Where the reserved job would go.
  std::span<const Placement> placements(std::uint64_t draw);

 private:
  using Running = std::set<std::pair<Time, JobId>>;

  bool fits(std::uint64_t draw) { return !future_->why_not(*reserved_, draw); }
  void occupy(JobId job);
  void vacate(JobId job);
  void advance_to(Time time);
  void retreat(Time now);

  std::unique_ptr<Allocator> future_;
  const JobClasses& classes_;
  const RunResult& result_;
  Running running_;                                // by estimated end
  Running::iterator first_held_ = running_.end();  // those before it are gone from the future
  Time horizon_ = 0;
  const JobClass* reserved_ = nullptr;
  bool may_be_earlier_ = true;
};

}  // namespace berth
