#include "sim/queue/preemption.hpp"

namespace berth {
namespace {

// Each such cluster adds to the cost of every start and end.
constexpr std::size_t kMaxPriorityClusters = 4;

}  // namespace

Preemption::Preemption(const State& state, const Quotas* quotas)
    : by_priority_(state.settings().preemption),
      classes_(state.classes()),
      state_(state),
      quotas_(quotas),
      reclaims_(state.settings().quotas.value_or(QuotaSettings{}).borrow),
      earliness_(state.job_count()) {
  std::set<std::int32_t, std::greater<>> priorities;
  for (ClassId id = 0; id < classes_.size(); ++id) {
    if (classes_[id].may_preempt) priorities.insert(classes_[id].priority);
  }
  const std::size_t stride = (priorities.size() + kMaxPriorityClusters - 1) / kMaxPriorityClusters;
  for (std::size_t index = 0; const std::int32_t priority : priorities) {
    if (index++ % stride == 0) without_victims_[priority] = state.model().make_allocator(8);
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
      if (job_class.priority >= priority) cluster->vacate(job_class, state_.placements(job));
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
    if (job_class.priority >= priority) cluster->occupy(job_class, state_.placements(job));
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

std::optional<std::vector<JobId>> Preemption::try_start(JobId job, Actions& actions) {
  const JobClass& job_class = classes_.of(job);
  if (is_hopeless(job_class)) return std::nullopt;
  auto borrower = job_class.total.gpu > 0 ? borrowers_.begin() : borrowers_.end();
  auto resident = residents_.begin();
  const auto next_victim = [&]() -> std::optional<JobId> {
    if (borrower != borrowers_.end()) return borrower++->job;
    if (resident == residents_.end() || resident->priority >= job_class.priority)
      return std::nullopt;
    return resident++->job;
  };
  return actions.try_displacing(job, std::ref(next_victim), EndCause::preemption);
}

}  // namespace berth
