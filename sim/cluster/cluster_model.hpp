// What a run knows of its jobs and its fleet before anything is placed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/cluster/allocator.hpp"
#include "sim/cluster/layout.hpp"

namespace berth {

class ClusterModel {
 public:
  struct Options {
    std::span<const NodeId> tie_order;
    bool by_user = false;
    bool lets_jobs_hold_out = false;
    std::size_t score_cache_bytes = 0;
  };

  // Keeps references to all but the options.
  ClusterModel(const Workload& workload, const Fleet& fleet, const PlacementPolicy& policy,
               const SchedulerSettings& settings, const Options& options);

  const JobClasses& classes() const { return classes_; }
  const Capacity& empty_cluster() const { return *empty_cluster_; }

  // An empty cluster, with one in so many of the bytes for scores. A scheduler may keep its own, to
  // look ahead.
  std::unique_ptr<Allocator> make_allocator(std::size_t cache_divisor) const;

  // On a job's arrival: why it would not fit even the empty cluster, or else `refusal`.
  std::optional<Reason> admit(JobId job, std::optional<Reason> refusal);

  // Whether the placement policy still keeps the job from some nodes that it could run on.
  bool holds_out(JobId job) const;
  const Patience* patience() const { return patience_; }
  void widen(JobId job) { classes_.set_stage(job, classes_.stage_of(job) + 1); }
  void stop_holding_out(JobId job) {
    while (holds_out(job)) widen(job);
  }

 private:
  std::optional<Reason> never_fits(ClassId id);

  const Fleet& fleet_;
  const PlacementPolicy& policy_;
  const SchedulerSettings& settings_;
  std::size_t score_cache_bytes_;
  const Patience* patience_;      // null if no job holds out
  std::optional<Layout> layout_;  // none if pooled
  JobClasses classes_;
  std::unique_ptr<Allocator> empty_cluster_;

  struct Fit {
    std::optional<std::uint32_t> epoch;  // the policy's, when this was found
    std::optional<Reason> refusal;
  };
  std::vector<Fit> empty_fits_;  // by class
};

}  // namespace berth
