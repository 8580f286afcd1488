#include "sim/queue/queue_scheduler.hpp"

#include <algorithm>

namespace berth {
namespace {

// With more released nodes than this, narrowing the opening costs more than the tries it saves.
constexpr std::size_t kMaxReleasedNodes = 64;

const Patience* patience_of(const Simulation& simulation) {
  const bool can_wait = !simulation.fleet.pooled && simulation.rules.blocking != Blocking::drop;
  return can_wait ? simulation.placement.patience() : nullptr;
}

std::optional<Layout> lay_out(const Simulation& simulation) {
  if (simulation.fleet.pooled) return std::nullopt;
  return Layout(simulation.fleet, simulation.workload, tie_order(simulation),
                patience_of(simulation));
}

}  // namespace

Scheduler::Scheduler(const Simulation& simulation, const RunResult& result, Listener& listener)
    : simulation_(simulation),
      result_(result),
      listener_(listener),
      patience_(patience_of(simulation)),
      layout_(lay_out(simulation)),
      classes_(simulation.workload, simulation.rules,
               {.pooled = simulation.fleet.pooled,
                .by_user = simulation.queue.is_fair_share(),
                .stages = layout_ ? layout_->stage_count() : 1}),
      cluster_(make_allocator(simulation.score_cache_bytes)),
      least_to_prepare_(cluster_->least_to_prepare()),
      queue_(simulation.workload, classes_, *cluster_),
      empty_cluster_(make_allocator(0)),
      judgements_(classes_.size()) {
  if (simulation.rules.blocking == Blocking::easy) {
    reservation_ = std::make_unique<Reservation>(make_allocator(simulation.score_cache_bytes / 4),
                                                 classes_, result);
    estimates_.resize(simulation.workload.jobs().size());
    estimated_ends_.resize(estimates_.size());
  }
  if (simulation.queue.is_fair_share())
    shares_.emplace(cluster_->free(), simulation.workload.users.size());
  if (simulation.rules.quotas) quotas_.emplace(*simulation.rules.quotas);
  if (simulation.rules.may_preempt()) {
    preemption_.emplace(simulation.rules, classes_, result, quotas_ ? &*quotas_ : nullptr,
                        [&] { return make_allocator(simulation.score_cache_bytes / 8); });
  }
  if (simulation.can_evict()) ranks_.resize(simulation.workload.jobs().size());
}

std::unique_ptr<Allocator> Scheduler::make_allocator(std::size_t cache_bytes) const {
  return layout_
             ? make_node_allocator(*layout_, simulation_.placement, simulation_.rules, cache_bytes)
             : make_pooled_allocator(simulation_.fleet);
}

std::optional<Reason> Scheduler::never_fits(ClassId id) {
  Judgement& judgement = judgements_[id];
  const JobClass& job = classes_[id];
  if (quotas_ && quotas_->forbids_for_ever(job)) return Reason::quota;
  // Only whether unlike tasks can be packed together turns on what the policy has learned.
  const std::uint32_t epoch = job.tasks.size() == 1 ? 0 : simulation_.placement.epoch();
  if (judgement.epoch != epoch) {
    const auto cause = empty_cluster_->why_not(job, 0);
    judgement = {epoch, cause ? std::optional(cause->reason) : std::nullopt};
  }
  return judgement.never_fits;
}

std::optional<Reason> Scheduler::submit(JobId job, Time now) {
  // A job does not hold out for nodes that could never take it.
  while (const auto reason = never_fits(classes_.id_of(job))) {
    if (!holds_out(job)) {
      if (is_observed(job)) simulation_.observer->on_refusal(moment(job, now, *empty_cluster_));
      return reason;
    }
    classes_.set_stage(job, classes_.stage_of(job) + 1);
  }

  const Job& details = simulation_.workload.jobs()[job];
  simulation_.placement.observe_arrival(simulation_.workload.tasks(details));
  const Time estimate = simulation_.estimator.estimate(details);
  if (reservation_) estimates_[job] = estimate;
  arrivals_.push_back(
      {{simulation_.queue.rank(details, estimate), job}, reservation_ ? estimate : 0});
  if (!ranks_.empty()) ranks_[job] = arrivals_.back().key.rank;
  return std::nullopt;
}

void Scheduler::requeue(JobId job, Time progress) {
  // It has been patient once.
  while (holds_out(job)) classes_.set_stage(job, classes_.stage_of(job) + 1);
  if (reservation_ && estimates_[job] < kForever)
    estimates_[job] = std::max<Time>(estimates_[job] - progress, 0);
  arrivals_.push_back({{ranks_[job], job}, reservation_ ? estimates_[job] : 0});
}

void Scheduler::close_node(NodeId node, std::int32_t times) {
  cluster_->close_node(node, times);
  if (times < 0) released_.push_back(node);
  if (reservation_) reservation_->close_node(node, times);
  if (preemption_) preemption_->close_node(node, times);
}

bool Scheduler::holds_out(JobId job) const {
  return patience_ != nullptr &&
         std::ranges::any_of(classes_.of(job).tasks, [&](const TaskPlan& task) {
           return patience_->last_stage(task.shape) > classes_.stage_of(job);
         });
}

void Scheduler::widen(JobId job) {
  const QueueRank rank = queue_[job].key.rank;
  const Time estimate = queue_[job].estimate;
  queue_.remove(job);
  classes_.set_stage(job, classes_.stage_of(job) + 1);
  queue_.add(job, rank, estimate);
}

void Scheduler::release(JobId job) {
  cluster_->vacate(classes_.of(job), result_.placements_of(result_.jobs[job]));
  account_for_release(job);
}

void Scheduler::account_for_release(JobId job) {
  if (queue_.has_sleepers()) {
    for (const Placement& row : result_.placements_of(result_.jobs[job]))
      released_.push_back(row.node);
  }
  if (reservation_) reservation_->job_ended(job, estimated_ends_[job]);
  hold(classes_.of(job), -1);
  if (preemption_) preemption_->job_stopped(job);
}

void Scheduler::pass(Time now) {
  head_ = nullptr;
  if (arrivals_.size() + queue_.size() >= least_to_prepare_) prepare_scores();
  if (queue_.size() == 0 && !shares_ && !quotas_) {
    const std::size_t settled = try_arrivals(now);
    arrivals_.erase(arrivals_.begin(), arrivals_.begin() + static_cast<std::ptrdiff_t>(settled));
  }
  do {
    head_ = nullptr;
    for (const auto& [key, estimate] : arrivals_) queue_.add(key.job, key.rank, estimate);
    arrivals_.clear();
  } while (queue_.size() > 0 && !try_queue(now));
  released_.clear();
}

// Returns false if a preemption has cut it short. That frees room and adds jobs, so all begins
// again.
bool Scheduler::try_queue(Time now) {
  while (queue_.size() > 0 && (!is_strict() || head_ == nullptr)) {
    const auto job = queue_.next(opening());
    if (!job) break;
    if (is_over_quota(classes_.of(*job)) && simulation_.rules.blocking == Blocking::drop) {
      drop(*job, now);
      queue_.dropped();
    } else if (is_over_quota(classes_.of(*job))) {
      queue_.over_quota();
    } else if (head_ != nullptr && estimates_[*job] > window_) {
      try_beside_reservation(*job, now);
    } else if (!try_job(*job, now)) {
      return false;
    }
  }
  queue_.end_pass();
  return true;
}

void Scheduler::prepare_scores() {
  std::vector<const JobClass*> jobs = queue_.candidates(opening());
  for (const Arrival& arrival : arrivals_) jobs.push_back(&classes_.of(arrival.key.job));
  cluster_->prepare(jobs);
}

// Most jobs meet an empty queue and start at once, and so need never stand in it. Returns how many
// came before the first that must.
std::size_t Scheduler::try_arrivals(Time now) {
  if (!std::ranges::is_sorted(arrivals_, std::less(), &Arrival::key))
    std::ranges::sort(arrivals_, std::less(), &Arrival::key);
  for (std::size_t tried = 0; tried < arrivals_.size(); ++tried) {
    const JobId job = arrivals_[tried].key.job;
    const PlacementResult attempt = cluster_->place(classes_.of(job), starts_, {});
    if (attempt.outcome == Outcome::placed) {
      start(job, attempt.placements, now);
    } else if (simulation_.rules.blocking == Blocking::drop && !preemption_) {
      drop(job, now);
    } else {
      return tried;
    }
  }
  return arrivals_.size();
}

void Scheduler::drop(JobId job, Time now) {
  if (is_observed(job)) simulation_.observer->on_refusal(moment(job, now, *cluster_));
  listener_.on_drop(
      job, is_over_quota(classes_.of(job)) ? Reason::quota : why_not(classes_.of(job)).reason);
}

FreedCapacity Scheduler::opening() const {
  // Until the head is found, no job may be passed over.
  if (!queue_.has_sleepers() || (simulation_.rules.blocking != Blocking::skip && head_ == nullptr))
    return {};
  const auto opening_of = [&](const Allocator& allocator) {
    return released_.size() <= kMaxReleasedNodes ? allocator.opening(released_)
                                                 : FreedCapacity{.room = {allocator.free()}};
  };
  FreedCapacity opening = opening_of(*cluster_);
  if (const Allocator* emptiest = preemption_ ? preemption_->emptiest() : nullptr)
    opening.by_preempting = head_ == nullptr ? opening_of(*emptiest).room : opening.room;
  if (head_ != nullptr) {
    opening.window = window_;
    opening.spare = reservation_->spare();
  }
  return opening;
}

// Returns false if the job has preempted others.
bool Scheduler::try_job(JobId job, Time now) {
  const JobClass& job_class = classes_.of(job);
  const PlacementResult attempt = cluster_->place(job_class, starts_, {});
  const Blocking blocking = simulation_.rules.blocking;
  const bool may_preempt = job_class.may_preempt && head_ == nullptr;
  if (attempt.outcome == Outcome::placed) {
    queue_.started();
    start(job, attempt.placements, now);
  } else if (may_preempt && try_preempting(job, now)) {
    return false;
  } else if (blocking == Blocking::drop) {
    drop(job, now);
    queue_.dropped();
  } else {
    if (may_preempt && quotas_ && !quotas_->is_within(job_class)) queue_.await_quota();
    queue_.refused(may_preempt && !job_class.is_simple() ? Outcome::failed : attempt.outcome);
    if (blocking == Blocking::skip || head_ != nullptr) return true;
    head_ = &job_class;
    head_job_ = job;
    if (reservation_) window_ = reservation_->reserve(job_class, now, starts_);
  }
  return true;
}

bool Scheduler::try_preempting(JobId job, Time now) {
  const auto plan =
      preemption_ ? preemption_->make_room(classes_.of(job), *cluster_, starts_) : std::nullopt;
  if (!plan) return false;
  queue_.started();
  queue_.end_pass();
  for (const JobId victim : plan->victims) {
    account_for_release(victim);
    if (is_observed(job) || is_observed(victim))
      simulation_.observer->on_preemption(now, job, victim);
    listener_.on_preempt(victim);
  }
  start(job, plan->placements, now);
  return true;
}

// The job gets its usual places if they leave the reservation whole, or else any on other nodes.
void Scheduler::try_beside_reservation(JobId job, Time now) {
  const JobClass& job_class = classes_.of(job);
  if (!cluster_->may_fit(job_class)) {
    queue_.refused(Outcome::no_room);
    return;
  }
  PlacementResult attempt;
  const auto undo_if_harmful = [&] {
    if (attempt.outcome != Outcome::placed ||
        reservation_->survives(job_class, attempt.placements, starts_))
      return false;
    cluster_->vacate(job_class, attempt.placements);
    attempt = {};
    return true;
  };
  if (covers(reservation_->spare(), job_class.total))
    attempt = cluster_->place(job_class, starts_, {});
  if (undo_if_harmful()) {
    attempt = cluster_->place(job_class, starts_, reservation_->placements(starts_));
    undo_if_harmful();
  }
  if (attempt.outcome == Outcome::placed) {
    queue_.started();
    start(job, attempt.placements, now);
  } else {
    queue_.skip_long(window_);
  }
}

void Scheduler::start(JobId job, std::span<const Placement> placements, Time now) {
  ++starts_;
  if (is_observed(job)) simulation_.observer->on_start(moment(job, now, *cluster_), placements);
  listener_.on_start(job, placements);
  if (reservation_) {
    estimated_ends_[job] = std::min(now + estimates_[job], kForever);
    reservation_->job_started(job, estimated_ends_[job]);
  }
  hold(classes_.of(job), 1);
  if (preemption_) preemption_->job_started(job);
}

void Scheduler::hold(const JobClass& job, Amount sign) {
  if (shares_) queue_.set_share(job.user, shares_->hold(job, sign));
  if (!quotas_) return;
  quotas_->hold(job, sign);
  if (sign < 0 && job.total.gpu > 0) queue_.quota_released(job.holder);
}

WaitCause Scheduler::why_not(const JobClass& job) {
  // A gang of unlike tasks can fail in its turn and yet fit once later jobs have moved its choices.
  const WaitCause packing{job.total.gpu > 0 ? Reason::gpu : Reason::cpu, WaitKind::fragmentation};
  return cluster_->why_not(job, starts_).value_or(packing);
}

WaitCause Scheduler::diagnose(ClassId id) {
  if (is_over_quota(classes_[id])) return {Reason::quota};
  if (head_ == nullptr || (is_strict() && head_ == &classes_[id])) return why_not(classes_[id]);
  const auto cause = is_strict() ? std::nullopt : cluster_->why_not(classes_[id], starts_);
  return cause ? *cause : WaitCause{diagnose_head().reason, WaitKind::queue_order};
}

WaitCause Scheduler::diagnose_head() { return why_not(*head_); }

void Scheduler::report_wait(Time now) {
  const JobId job = simulation_.observer->job();
  const bool is_in_line = is_strict() && job != head_job_ && !is_over_quota(classes_.of(job));
  const WaitCause cause = is_in_line ? WaitCause{diagnose_head().reason, WaitKind::queue_order}
                                     : diagnose(classes_.id_of(job));
  simulation_.observer->on_wait(
      moment(job, now, *cluster_), cause,
      cause.kind == WaitKind::queue_order ? std::optional(head_job_) : std::nullopt);
}

}  // namespace berth
