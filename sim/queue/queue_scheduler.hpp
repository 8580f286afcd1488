// Decides, at one instant, which of the waiting jobs start and where.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/cluster/allocator.hpp"
#include "sim/cluster/layout.hpp"
#include "sim/engine/engine.hpp"
#include "sim/engine/observer.hpp"
#include "sim/queue/fair_shares.hpp"
#include "sim/queue/preemption.hpp"
#include "sim/queue/reservation.hpp"
#include "sim/queue/wait_queue.hpp"

namespace berth {

class Scheduler {
 public:
  // Hears of a pass's decisions as they are made.
  class Listener {
   public:
    // Must enter the placements in the result that the scheduler was given.
    virtual void on_start(JobId job, std::span<const Placement> placements) = 0;
    virtual void on_drop(JobId job, Reason reason) = 0;
    // Must have the job queued again.
    virtual void on_preempt(JobId job) = 0;

   protected:
    ~Listener() = default;
  };

  Scheduler(const Simulation& simulation, const RunResult& result, Listener& listener);

  // Enters the job for the next pass, or returns why it would not fit even the empty cluster.
  std::optional<Reason> submit(JobId job, Time now);
  void cancel(JobId job) { queue_.remove(job); }
  void release(JobId job);
  void pass(Time now);

  // After an eviction and the job's release. It has `progress` less to do than when it last
  // started.
  void requeue(JobId job, Time progress);
  void close_node(NodeId node, std::int32_t times);

  // Whether a waiting job will accept more nodes after a timeout; and lets it, when that is over.
  bool holds_out(JobId job) const;
  void widen(JobId job);
  Time timeout() const { return patience_->timeout; }

  // Why the jobs of a class are waiting after the last pass; and why the first blocked job is.
  WaitCause diagnose(ClassId id);
  WaitCause diagnose_head();

  // Whether all waiting jobs wait for whatever holds up the first.
  bool is_single_file() const { return is_strict() && !quotas_; }

  // Tells the simulation's observer why its job is waiting after the last pass.
  void report_wait(Time now);

  const JobClasses& classes() const { return classes_; }
  std::int64_t waiting() const { return queue_.size(); }
  Resources allocated() const { return cluster_->allocated(); }
  PerReason<Amount> stranded() { return cluster_->stranded(); }

 private:
  std::unique_ptr<Allocator> make_allocator(std::size_t cache_bytes) const;
  std::optional<Reason> never_fits(ClassId id);
  bool is_observed(JobId job) const {
    return simulation_.observer != nullptr && simulation_.observer->job() == job;
  }
  Observer::Moment moment(JobId job, Time now, const Allocator& allocator) const {
    return {now, classes_.of(job), allocator, simulation_.placement, quotas_ ? &*quotas_ : nullptr};
  }
  bool is_strict() const { return simulation_.rules.blocking == Blocking::strict; }
  bool is_over_quota(const JobClass& job) const { return quotas_ && quotas_->forbids(job); }
  void account_for_release(JobId job);
  bool try_queue(Time now);
  bool try_preempting(JobId job, Time now);
  void prepare_scores();
  std::size_t try_arrivals(Time now);
  void drop(JobId job, Time now);
  FreedCapacity opening() const;
  bool try_job(JobId job, Time now);
  void try_beside_reservation(JobId job, Time now);
  void start(JobId job, std::span<const Placement> placements, Time now);
  void hold(const JobClass& job, Amount sign);
  WaitCause why_not(const JobClass& job);

  const Simulation& simulation_;
  const RunResult& result_;
  Listener& listener_;
  const Patience* patience_;      // null if no job holds out
  std::optional<Layout> layout_;  // none if pooled
  JobClasses classes_;
  std::unique_ptr<Allocator> cluster_;
  std::size_t least_to_prepare_;
  WaitQueue queue_;

  struct Arrival {
    QueueKey key;
    Time estimate = 0;
  };
  std::vector<Arrival> arrivals_;  // since the last pass

  std::unique_ptr<Allocator> empty_cluster_;
  struct Judgement {
    std::optional<std::uint32_t> epoch;  // the policy's, when it was made
    std::optional<Reason> never_fits;
  };
  std::vector<Judgement> judgements_;  // by class

  std::vector<NodeId> released_;    // since the last pass
  std::uint64_t starts_ = 0;        // selects the random numbers of the next attempt
  const JobClass* head_ = nullptr;  // of the last pass, under `strict` and `easy`
  JobId head_job_ = 0;

  // Under `easy`.
  std::unique_ptr<Reservation> reservation_;
  std::vector<Time> estimates_;
  std::vector<Time> estimated_ends_;
  Time window_ = kForever;

  std::optional<FairShares> shares_;
  std::optional<Quotas> quotas_;
  std::optional<Preemption> preemption_;
  std::vector<QueueRank> ranks_;  // by job, if they can be evicted
};

}  // namespace berth
