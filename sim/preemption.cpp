#include "sim/preemption.hpp"

#include <algorithm>
#include <ranges>

namespace berth {
namespace {

// Each such cluster adds to the cost of every start and end.
constexpr std::size_t kMostPriorityClusters = 4;

}  // namespace

Preemption::Preemption(const Rules& rules, const JobClasses& classes, const RunResult& result,
                       const Quotas* quotas,
                       const std::function<std::unique_ptr<Allocator>()>& make_cluster)
    : by_priority_(rules.preemption),
      classes_(classes),
      result_(result),
      quotas_(quotas),
      earliness_(result.jobs.size()),
      reclaims_(rules.quotas && rules.quotas->borrow) {
  if (reclaims_) return;
  std::set<std::int32_t, std::greater<>> priorities;
  for (ClassId id = 0; id < classes.size(); ++id) {
    if (classes[id].may_preempt) priorities.insert(classes[id].priority);
  }
  const std::size_t stride =
      (priorities.size() + kMostPriorityClusters - 1) / kMostPriorityClusters;
  for (std::size_t index = 0; const std::int32_t priority : priorities) {
    if (index++ % stride == 0) without_lower_[priority] = make_cluster();
  }
}

void Preemption::job_started(JobId job) {
  const JobClass& job_class = classes_.of(job);
  earliness_[job] = -++starts_;
  if (by_priority_) residents_.insert(resident(job));
  if (reclaims_ && job_class.total.gpu > 0) by_holder_[job_class.holder][earliness_[job]] = job;
  for (const auto& [priority, cluster] : without_lower_) {
    if (job_class.priority >= priority) cluster->occupy(job_class, placements(job));
  }
}

void Preemption::job_stopped(JobId job) {
  const JobClass& job_class = classes_.of(job);
  residents_.erase(resident(job));
  if (reclaims_) by_holder_[job_class.holder].erase(earliness_[job]);
  for (const auto& [priority, cluster] : without_lower_) {
    if (job_class.priority >= priority) cluster->vacate(job_class, placements(job));
  }
}

void Preemption::close_node(NodeId node, std::int32_t times) {
  for (const auto& [priority, cluster] : without_lower_) cluster->close_node(node, times);
}

// A holder's latest jobs, for as long as it is over its quota.
std::set<Preemption::Resident> Preemption::borrowers() const {
  std::set<Resident> found;
  for (const auto& [holder, jobs] : by_holder_) {
    Amount excess = quotas_->excess(holder);
    for (auto job = jobs.begin(); excess > 0; ++job) {
      found.insert(resident(job->second));
      excess -= classes_.of(job->second).total.gpu;
    }
  }
  return found;
}

bool Preemption::is_hopeless(const JobClass& job) {
  // A borrower that could preempt would be evicted by its own victim, for ever.
  if (quotas_ != nullptr && !quotas_->is_within(job)) return true;
  const auto cluster = without_lower_.lower_bound(job.priority);
  return cluster != without_lower_.end() && !cluster->second->may_fit(job);
}

std::optional<Preemption::Plan> Preemption::make_room(const JobClass& job, Allocator& cluster,
                                                      std::uint64_t draw) {
  if (is_hopeless(job)) return std::nullopt;
  std::vector<JobId> removed;
  Attempt attempt;
  const auto fits_without = [&](const Resident& victim) {
    removed.push_back(victim.job);
    cluster.vacate(classes_.of(victim.job), placements(victim.job));
    if (covers(cluster.free(), job.total)) attempt = cluster.place(job, draw, {});
    return attempt.outcome == Outcome::placed;
  };
  const std::set<Resident> borrowing = job.total.gpu > 0 ? borrowers() : std::set<Resident>{};
  bool fits = std::ranges::any_of(borrowing, fits_without);
  for (auto victim = residents_.begin();
       !fits && victim != residents_.end() && victim->priority < job.priority; ++victim)
    fits = !borrowing.contains(*victim) && fits_without(*victim);
  if (!fits) {
    for (const JobId spared : removed) cluster.occupy(classes_.of(spared), placements(spared));
    return std::nullopt;
  }

  // Most were not in the way. Those with the best claim get their places back first.
  Plan plan{{attempt.placements.begin(), attempt.placements.end()}, {}};
  for (const JobId other : std::views::reverse(removed)) {
    if (!cluster.occupy_if_free(classes_.of(other), placements(other)))
      plan.victims.push_back(other);
  }
  std::ranges::sort(plan.victims);
  return plan;
}

}  // namespace berth
