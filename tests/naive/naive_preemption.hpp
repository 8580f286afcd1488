// Quotas and the choice of victims, worked out afresh from the running jobs each time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tests/naive/naive_cluster.hpp"

namespace berth::naive {

// `running` is in the order in which the jobs last started.
struct Tenancy {
  const Simulation& simulation;
  std::span<const std::vector<Placement>> rows;  // by job
  Cluster& cluster;
  std::span<const JobId> running;

  // Whether the job and those of `beside` that have its holder pass the quota together.
  bool passes_quota(JobId job, std::span<const JobId> beside) const;

  struct Preempted {
    std::vector<Placement> rows;
    std::vector<JobId> victims;
  };
  // If it succeeds, the cluster holds the job and no longer the victims.
  std::optional<Preempted> preempt_for(JobId job, std::uint64_t draw) const;
};

}  // namespace berth::naive
