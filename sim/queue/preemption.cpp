#include "sim/queue/preemption.hpp"

#include <algorithm>
#include <ranges>

namespace berth {
namespace {

// Each such cluster adds to the cost of every start and end.
constexpr std::size_t kMaxPriorityClusters = 4;

}  // namespace

Preemption::Preemption(const SchedulerSettings& rules, const JobClasses& classes,
                       const RunResult& result, const Quotas* quotas,
                       const std::function<std::unique_ptr<Allocator>()>& make_cluster)
    : by_priority_(rules.preemption),
      classes_(classes),
      result_(result),
      quotas_(quotas),
      reclaims_(rules.quotas && rules.quotas->borrow),
      earliness_(result.jobs.size()) {
  std::set<std::int32_t, std::greater<>> priorities;
  for (ClassId id = 0; id < classes.size(); ++id) {
    if (classes[id].may_preempt) priorities.insert(classes[id].priority);
  }
  const std::size_t stride = (priorities.size() + kMaxPriorityClusters - 1) / kMaxPriorityClusters;
  for (std::size_t index = 0; const std::int32_t priority : priorities) {
    if (index++ % stride == 0) without_victims_[priority] = make_cluster();
  }
}

void Preemption::job_started(JobId job) {
  const JobClass& job_class = classes_.of(job);
  earliness_[job] = -++starts_;
  if (by_priority_) residents_.insert(resident(job));
  if (!reclaims_ || job_class.total.gpu == 0 || quotas_->excess(job_class.holder) <= 0)
    return settle(job);
  Holder& holder = holders_[job_class.holder];
  holder.borrowed += job_class.total.gpu;
  holder.borrowers[earliness_[job]] = job;
  borrowers_.insert(resident(job));
}

void Preemption::job_stopped(JobId job) {
  const JobClass& job_class = classes_.of(job);
  residents_.erase(resident(job));
  Holder& holder = holders_[job_class.holder];
  if (borrowers_.contains(resident(job))) {
    stop_borrowing(holder, job);
  } else {
    for (const auto& [priority, cluster] : without_victims_) {
      if (job_class.priority >= priority) cluster->vacate(job_class, placements(job));
    }
  }
  // The borrowers are the fewest of the latest jobs that cover the excess.
  while (!holder.borrowers.empty()) {
    const JobId earliest = holder.borrowers.rbegin()->second;
    if (holder.borrowed - classes_.of(earliest).total.gpu < quotas_->excess(job_class.holder))
      break;
    stop_borrowing(holder, earliest);
    settle(earliest);
  }
}

// From now on only a higher priority can evict the job.
void Preemption::settle(JobId job) {
  const JobClass& job_class = classes_.of(job);
  for (const auto& [priority, cluster] : without_victims_) {
    if (job_class.priority >= priority) cluster->occupy(job_class, placements(job));
  }
}

void Preemption::stop_borrowing(Holder& holder, JobId job) {
  holder.borrowed -= classes_.of(job).total.gpu;
  holder.borrowers.erase(earliness_[job]);
  borrowers_.erase(resident(job));
}

void Preemption::close_node(NodeId node, std::int32_t times) {
  for (const auto& [priority, cluster] : without_victims_) cluster->close_node(node, times);
}

bool Preemption::is_hopeless(const JobClass& job) {
  // A borrower that could preempt would be evicted by its own victim, for ever.
  if (quotas_ != nullptr && !quotas_->is_within(job)) return true;
  const auto cluster = without_victims_.lower_bound(job.priority);
  return cluster != without_victims_.end() && !cluster->second->may_fit(job);
}

std::optional<Preemption::Plan> Preemption::make_room(const JobClass& job, Allocator& cluster,
                                                      std::uint64_t draw) {
  if (is_hopeless(job)) return std::nullopt;
  std::vector<JobId> removed;
  PlacementResult attempt;
  const auto fits_without = [&](const Resident& victim) {
    removed.push_back(victim.job);
    cluster.vacate(classes_.of(victim.job), placements(victim.job));
    if (covers(cluster.free(), job.total)) attempt = cluster.place(job, draw, {});
    return attempt.outcome == Outcome::placed;
  };
  const bool reclaims = job.total.gpu > 0;
  bool fits = reclaims && std::ranges::any_of(borrowers_, fits_without);
  for (auto victim = residents_.begin();
       !fits && victim != residents_.end() && victim->priority < job.priority; ++victim)
    fits = !(reclaims && borrowers_.contains(*victim)) && fits_without(*victim);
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
