#include "sim/queue/queue_scheduler.hpp"

#include <algorithm>
#include <utility>

#include "sim/engine/scheduler.hpp"
#include "sim/queue/backfill.hpp"
#include "sim/queue/fair_shares.hpp"
#include "sim/queue/preemption.hpp"
#include "sim/queue/timeouts.hpp"
#include "sim/queue/wait_queue.hpp"

namespace berth {
namespace {

// With more released nodes than this, looking at each costs more than the tries that it saves.
constexpr std::size_t kMaxReleasedNodes = 64;

class QueueScheduler final : public Scheduler {
 public:
  QueueScheduler(const State& state, QueueOrder order)
      : state_(state),
        classes_(state.classes()),
        cluster_(state.capacity()),
        order_(std::move(order)),
        blocking_(state.settings().blocking),
        least_to_prepare_(cluster_.least_to_prepare()),
        backfill_(blocking_ == Blocking::easy ? std::make_unique<Backfill>(state) : nullptr),
        queue_(state, backfill_ ? &backfill_->node_sets() : nullptr),
        timeouts_(state) {
    if (order_.is_fair_share) shares_.emplace(cluster_.free(), state.user_count());
    if (const auto& quotas = state.settings().quotas) quotas_.emplace(*quotas);
    if (state.settings().may_preempt()) preemption_.emplace(state, quotas_ ? &*quotas_ : nullptr);
  }

  void on_instant(const Changes& changes, const State& /*state*/, Actions& actions) override {
    for (const JobId job : changes.resident) started(job);
    for (const JobId job : changes.finished) released(job);
    for (const JobId job : changes.cancelled) queue_.remove(job);
    for (const NodeChange& change : changes.nodes) {
      if (change.kind == NodeChange::Kind::open) released_.push_back(change.node);
      if (backfill_) backfill_->close_node(change.node, change.closures());
      if (preemption_) preemption_->close_node(change.node, change.closures());
    }
    for (const JobId job : changes.evicted) requeue(job);
    timeouts_.expire([&](JobId job) {
      queue_.remove(job);
      actions.widen(job);
      enqueue(entry_of(job));
    });
    for (const JobId job : changes.arrived) {
      joining_.push_back(entry_of(job));
      timeouts_.add(job);
    }
    pass(actions);
    timeouts_.ask_to_wake(actions);
  }

  std::optional<Reason> refuses(const JobClass& job) const override {
    return quotas_ && quotas_->forbids_for_ever(job) ? std::optional(Reason::quota) : std::nullopt;
  }

  std::uint32_t account_of(JobId job, const State& /*state*/) const override {
    return is_single_file() ? 0 : classes_.id_of(job);
  }

  WaitCause diagnose(std::uint32_t account, const State& /*state*/) const override {
    if (is_single_file()) return state_.why_blocked(*head_);
    const JobClass& job = classes_[account];
    if (is_over_quota(job)) return kOverQuota;
    if (head_ == nullptr || (is_strict() && head_ == &job)) return state_.why_blocked(job);
    const auto cause = is_strict() ? std::nullopt : state_.why_not(job);
    return cause ? *cause : behind_head(account);
  }

  WaitReport explain(JobId job, const State& state) const override {
    const bool is_behind = is_strict() && job != head_job_ && !is_over_quota(classes_.of(job));
    const WaitCause cause =
        is_behind ? behind_head(classes_.id_of(job)) : diagnose(account_of(job, state), state);
    return {cause, cause.kind == WaitKind::queue_order
                       ? std::optional(head_for(classes_.id_of(job)))
                       : std::nullopt};
  }

  Blocking blocking() const override { return blocking_; }

  std::optional<QuotaState> quota_of(const JobClass& job) const override {
    return quotas_ ? quotas_->state_of(job) : std::nullopt;
  }

 private:
  struct Entry {
    QueueKey key;
    Time estimate = 0;
  };

  bool is_strict() const { return blocking_ == Blocking::strict; }
  bool is_over_quota(const JobClass& job) const { return quotas_ && quotas_->forbids(job); }

  // Whether all waiting jobs wait for whatever holds up the first.
  bool is_single_file() const { return is_strict() && !quotas_; }
  JobId head_for(ClassId id) const { return backfill_ ? backfill_->in_the_way_of(id) : head_job_; }
  WaitCause behind_head(ClassId id) const {
    return {state_.why_blocked(classes_.of(head_for(id))).reason, WaitKind::queue_order};
  }

  Entry entry_of(JobId job) const {
    return {{order_.rank(state_.job(job), state_.estimate(job)), job},
            backfill_ ? backfill_->estimate(job) : 0};
  }
  void enqueue(const Entry& entry) { queue_.add(entry.key.job, entry.key.rank, entry.estimate); }

  void requeue(JobId job) {
    released(job);
    joining_.push_back(entry_of(job));
  }

  void started(JobId job) {
    if (backfill_) backfill_->job_started(job);
    hold(classes_.of(job), 1);
    if (preemption_) preemption_->job_started(job);
  }

  void released(JobId job) {
    if (queue_.has_blocked()) {
      for (const Placement& row : state_.placements(job)) released_.push_back(row.node);
    }
    if (backfill_) backfill_->job_ended(job);
    hold(classes_.of(job), -1);
    if (preemption_) preemption_->job_stopped(job);
  }

  void hold(const JobClass& job, Amount sign) {
    if (shares_) queue_.set_share(job.user, shares_->hold(job, sign));
    if (!quotas_) return;
    quotas_->hold(job, sign);
    if (sign < 0 && job.total.gpu > 0) queue_.quota_released(job.holder);
  }

  void pass(Actions& actions) {
    head_ = nullptr;
    if (joining_.size() + queue_.size() >= least_to_prepare_) {
      std::vector<const JobClass*> jobs = queue_.candidates(freed());
      for (const Entry& entry : joining_) jobs.push_back(&classes_.of(entry.key.job));
      cluster_.prepare(jobs);
    }
    if (queue_.size() == 0 && !shares_ && !quotas_) try_without_queueing(actions);
    do {
      head_ = nullptr;
      if (backfill_) backfill_->begin_pass();
      for (const Entry& entry : joining_) enqueue(entry);
      joining_.clear();
    } while (queue_.size() > 0 && !try_queue(actions));
    released_.clear();
  }

  // Most jobs meet an empty queue and start at once, and so need never stand in it.
  void try_without_queueing(Actions& actions) {
    if (!std::ranges::is_sorted(joining_, std::less(), &Entry::key))
      std::ranges::sort(joining_, std::less(), &Entry::key);
    auto entry = joining_.begin();
    for (; entry != joining_.end(); ++entry) {
      if (actions.try_start(entry->key.job)) {
        started(entry->key.job);
      } else if (blocking_ == Blocking::drop && !preemption_) {
        actions.drop(entry->key.job);
      } else {
        break;
      }
    }
    joining_.erase(joining_.begin(), entry);
  }

  // Returns false if a preemption has cut it short. That frees room and adds jobs, so all begins
  // again.
  bool try_queue(Actions& actions) {
    while (queue_.size() > 0 && (!is_strict() || head_ == nullptr)) {
      const WaitingJob* next = queue_.next(freed());
      if (next == nullptr) break;
      const JobId job = next->key.job;
      if (is_over_quota(classes_.of(job)) && blocking_ == Blocking::drop) {
        actions.drop(job);
        queue_.dropped();
      } else if (is_over_quota(classes_.of(job))) {
        queue_.over_quota();
      } else if (!try_job(job, next->estimate, actions)) {
        return false;
      }
    }
    queue_.end_pass();
    return true;
  }

  FreedCapacity freed() const {
    // Until the head is found, no job may be passed over.
    if (!queue_.has_blocked() || (blocking_ != Blocking::skip && head_ == nullptr)) return {};
    const auto freed_in = [&](const Capacity& cluster) {
      return released_.size() <= kMaxReleasedNodes ? cluster.freed_on(released_)
                                                   : FreedCapacity{.room = {cluster.free()}};
    };
    FreedCapacity freed = freed_in(cluster_);
    if (const Allocator* emptiest = preemption_ ? preemption_->emptiest() : nullptr)
      freed.by_preempting = head_ == nullptr ? freed_in(*emptiest).room : freed.room;
    if (backfill_ && head_ != nullptr) backfill_->limit(freed);
    return freed;
  }

  // Returns false if the job has preempted others.
  bool try_job(JobId job, Time estimate, Actions& actions) {
    const JobClass& job_class = classes_.of(job);
    const auto window = backfill_ ? backfill_->window_passed_by(estimate) : std::nullopt;
    const Outcome outcome =
        window ? backfill_->try_start(job, estimate, actions) : actions.try_start_if(job);
    if (outcome == Outcome::placed) {
      queue_.started();
      started(job);
      return true;
    }
    const bool leads = head_ == nullptr || (backfill_ && backfill_->may_reserve(job));
    if (window && (outcome == Outcome::declined || (outcome == Outcome::failed && !leads))) {
      queue_.skip_long(*window);
      return true;
    }
    const bool may_preempt = job_class.may_preempt && leads;
    if (may_preempt && try_preempting(job, actions)) return false;
    if (blocking_ == Blocking::drop) {
      actions.drop(job);
      queue_.dropped();
      return true;
    }
    if (may_preempt && quotas_ && !quotas_->is_within(job_class)) queue_.await_quota();
    queue_.refused(may_preempt && !job_class.is_simple() ? Outcome::failed : outcome);
    if (blocking_ == Blocking::skip || !leads) return true;
    if (backfill_) backfill_->reserve(job);
    if (head_ != nullptr) return true;
    head_ = &job_class;
    head_job_ = job;
    return true;
  }

  bool try_preempting(JobId job, Actions& actions) {
    const auto victims = preemption_ ? preemption_->try_start(job, actions) : std::nullopt;
    if (!victims) return false;
    queue_.started();
    queue_.end_pass();
    for (const JobId victim : *victims) requeue(victim);
    started(job);
    return true;
  }

  const State& state_;
  const JobClasses& classes_;
  Capacity& cluster_;
  QueueOrder order_;
  Blocking blocking_;
  std::size_t least_to_prepare_;

  std::unique_ptr<Backfill> backfill_;
  WaitQueue queue_;
  Timeouts timeouts_;
  std::vector<Entry> joining_;      // since the last pass
  std::vector<NodeId> released_;    // likewise
  const JobClass* head_ = nullptr;  // of the last pass, under `strict` and `easy`
  JobId head_job_ = 0;

  std::optional<FairShares> shares_;
  std::optional<Quotas> quotas_;
  std::optional<Preemption> preemption_;
};

}  // namespace

SchedulerFactory queue_scheduler(const QueueOrder& order, const SchedulerSettings& settings) {
  return {
      .make = [=](const State& state) { return std::make_unique<QueueScheduler>(state, order); },
      .tells_users_apart = order.is_fair_share,
      .widens = settings.blocking != Blocking::drop};
}

}  // namespace berth
