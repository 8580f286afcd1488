#include "sim/engine/transitions.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "sim/engine/node_changes.hpp"

namespace berth {
namespace {

constexpr std::size_t kMaxRestarts = 100'000'000;

Time real_duration_of(const Job& job) {
  if (job.duration) return *job.duration;
  return job.deletion ? *job.deletion - job.eligible() : kForever;
}

}  // namespace

Transitions::Transitions(const Simulation& simulation)
    : simulation_(simulation),
      state_(simulation),
      scheduler_(simulation.scheduler.make(state_)),
      timeline_(state_.result_, simulation.workload->roles.size(), simulation.coverage),
      ends_(simulation.workload->jobs()),
      by_node_(simulation.nodes_change() ? simulation.fleet.nodes.size() : 0),
      ledger_(state_.job_count(), state_.classes().size(),
              scheduler_->blocking() == Blocking::strict, simulation.coverage.totals) {}

// Each fetch needs what the one before it brought, so they are spread over several ends.
void Transitions::pop_end() {
  ends_.pop();
  prefetch(ends_.later_job(4));
  if (const JobId job = ends_.later_job(2); state_.is_live(job)) {
    __builtin_prefetch(&live(job).duration);
    __builtin_prefetch(&live(job).progress);
    __builtin_prefetch(&state_.result_.attempts[job]);
  }
  if (const JobId job = ends_.later_job(1); state_.is_live(job))
    __builtin_prefetch(state_.result_.placements.data() + live(job).first_placement);
}

void Transitions::join(JobList& list, JobId job) {
  list.push(job, [this](JobId listed) -> std::uint32_t& { return live(listed).position; });
}

Time Transitions::latency(JobId job) const {
  return simulation_.start_latency.empty() ? 0 : simulation_.start_latency[job];
}

Observer* Transitions::observer_of(JobId job) const {
  Observer* observer = simulation_.observer;
  return observer != nullptr && observer->job() == job ? observer : nullptr;
}

Observer::Moment Transitions::moment(JobId job, const Capacity& capacity) const {
  const JobClass& job_class = state_.classes().of(job);
  return {state_.now_, job_class, capacity, *simulation_.placement,
          scheduler_->quota_of(job_class)};
}

bool Transitions::arrive(JobId job, Time work_done) {
  if (const auto reason = state_.model_.admit(job, scheduler_->refuses(state_.classes().of(job)))) {
    has_outdated_ends_ = true;
    record(job) = {.state = JobState::unschedulable, .blocked_by = reason};
    if (Observer* observer = observer_of(job))
      observer->on_refusal(moment(job, state_.model_.empty_cluster()));
    return false;
  }
  const JobView view = state_.job(job);
  const std::uint32_t epoch = simulation_.placement->epoch();
  simulation_.placement->observe_arrival(view.tasks());
  // New scores can change why a mixed gang is blocked, so review the reasons.
  cluster_changed_ |= simulation_.placement->epoch() != epoch;

  if (spare_slots_.empty()) {
    spare_slots_.push_back(static_cast<std::uint32_t>(state_.live_.size()));
    state_.live_.emplace_back();
  }
  state_.slots_[job] = spare_slots_.back();
  spare_slots_.pop_back();
  live(job) = {.duration = details(job).duration,
               .role = details(job).role,
               .estimate = simulation_.estimator->estimate(view, real_duration_of(details(job))),
               .earlier_run_time = work_done,
               .progress = {.work = view.is_service() ? 0 : work_done}};
  join(state_.waiting_, job);
  if (view.is_service() && details(job).deletion && !EndQueue::is_known_ahead(details(job)))
    ends_.push(state_.now_, job);
  arrived_.push_back(job);
  return true;
}

void Transitions::start(JobId job, std::span<const Placement> placements) {
  const Time now = state_.now_;
  RunResult& result = state_.result_;
  if (Observer* observer = observer_of(job))
    observer->on_start(moment(job, allocator()), placements);
  ++state_.starts_;
  cluster_changed_ = true;
  stop_waiting(job, JobState::running);
  join(state_.running_, job);
  timeline_.count_running(live(job).role, 1);
  record(job).start = record(job).start.value_or(now);

  State::LiveJob& running = live(job);
  running.attempt = job;
  if (record(job).attempt_count++ > 0) {
    running.attempt = static_cast<std::uint32_t>(result.attempts.size());
    result.attempts.emplace_back();
  }
  running.first_placement = static_cast<std::uint32_t>(result.placements.size());
  running.placement_count = static_cast<std::uint32_t>(placements.size());
  running.started = now;
  result.attempts[running.attempt] = {.job = job,
                                      .start = now,
                                      .first_placement = running.first_placement,
                                      .placement_count = running.placement_count};
  for (const Placement& row : placements) {
    result.placements.push_back(row);
    if (!by_node_.empty()) by_node_[row.node].push_back(job);
  }
  if (!running.duration) return;
  running.saved_work = running.progress.work;
  running.progress.rate = kFullRate;
  running.progress.since = now + latency(job);
  schedule_end(job);
}

void Transitions::schedule_end(JobId job) {
  const Time end = live(job).ends = live(job).progress.end(live(job).duration.value_or(0));
  if (end >= kLatestTime) {
    throw InputError(
        "the simulated time passes the limit of 36 million years; check the unit of the "
        "trace's durations");
  }
  ends_.push(end, job);
}

void Transitions::leave_nodes(JobId job) {
  cluster_changed_ = true;
  timeline_.count_running(live(job).role, -1);
  state_.running_.erase(live(job).position);
  live(job).earlier_run_time += state_.now_ - live(job).started;
  if (by_node_.empty()) return;
  for (const Placement& row : state_.placements(job)) std::erase(by_node_[row.node], job);
}

void Transitions::stop(JobId job, EndCause cause) {
  const Time now = state_.now_;
  if (state_.result_.attempts.size() > state_.job_count() + kMaxRestarts) {
    throw InputError(
        "the run passes the limit of 100,000,000 evictions and suspensions; check how often nodes "
        "fail");
  }
  leave_nodes(job);
  join(state_.waiting_, job);
  record(job).state = JobState::waiting;
  state_.model_.stop_holding_out(job);
  moved_.push_back(job);
  has_outdated_ends_ = true;

  State::LiveJob& stopped = live(job);
  Attempt& attempt = state_.result_.attempts[stopped.attempt];
  Progress& progress = stopped.progress = stopped.progress.at(now);
  const Rate rate = std::exchange(progress.rate, 0);
  if (attempt.start == now) {
    // A start that is taken back within its instant counts as no attempt, and costs nothing.
    attempt.job = kNoJob;
    if (--record(job).attempt_count == 0) record(job).start.reset();
    return;
  }
  attempt.end = now;
  attempt.cause = cause;
  if (!live(job).duration) return;
  attempt.work = progress.work - stopped.saved_work;
  if (cause != EndCause::suspension) {
    const Time worked = attempt.work;
    const std::optional<Time>& interval = simulation_.rules.checkpoint;
    attempt.work = !interval ? 0 : *interval == 0 ? worked : worked - worked % *interval;
    // All is lost but the time that the kept work takes at the last speed.
    const Time held = now - attempt.start;
    attempt.lost = held - std::min(held, Progress{.rate = rate}.end(attempt.work));
    progress.work = stopped.saved_work + attempt.work;
    progress.fraction = 0;
    stopped.fruitless_attempts = attempt.work > 0 ? 0 : stopped.fruitless_attempts + 1;
  }
  progress.overhead += simulation_.rules.restart_cost;
}

void Transitions::add_overhead(JobId job, Time overhead) {
  if (!live(job).duration) return;
  Progress& progress = live(job).progress = live(job).progress.at(state_.now_);
  progress.overhead = std::min(progress.overhead + overhead, kLatestTime);
  if (!state_.is_running(job)) return;
  has_outdated_ends_ = true;
  schedule_end(job);
}

void Transitions::set_rate(JobId job, Rate rate) {
  Progress& progress = live(job).progress;
  if (!live(job).duration || progress.rate == rate) return;
  progress = progress.at(state_.now_);
  progress.rate = rate;
  has_outdated_ends_ = true;
  schedule_end(job);
}

void Transitions::stop_waiting(JobId job, JobState state) {
  record(job).state = state;
  state_.waiting_.erase(live(job).position);
  if (state != JobState::running) leaving_.push_back(job);
  if (const auto reason = ledger_.leave(job, state_.now_)) record(job).blocked_by = reason;
}

void Transitions::drop(JobId job, Reason reason) {
  if (Observer* observer = observer_of(job)) observer->on_refusal(moment(job, allocator()));
  stop_waiting(job, JobState::dropped);
  record(job).blocked_by = reason;
}

void Transitions::widen(JobId job) {
  state_.model_.widen(job);
  moved_.push_back(job);
}

void Transitions::change_node(const NodeChange& change, Changes& changes) {
  cluster_changed_ = true;
  changes.nodes.push_back(change);
  if (state_.result_.node_changes.size() == kMaxNodeChanges) {
    throw InputError(
        "the run passes the limit of 50,000,000 node changes; check how often nodes fail");
  }
  state_.result_.node_changes.push_back(change);
  state_.close_node(change.node, change.closures());
  if (change.kind != NodeChange::Kind::fail) return;
  std::vector<JobId> residents = by_node_[change.node];
  std::ranges::sort(residents);
  for (const JobId job : residents) {
    if (!state_.is_running(job)) continue;  // it had several rows here
    allocator().vacate(state_.classes().of(job), state_.placements(job));
    stop(job, EndCause::failure);
    const bool is_hopeless = live(job).fruitless_attempts >= kMaxFruitlessAttempts;
    if (is_hopeless) drop(job, Reason::unavailable);
    (is_hopeless ? changes.finished : changes.evicted).push_back(job);
  }
}

Time Transitions::next_end() {
  for (;; pop_end()) {
    const Time time = ends_.time();
    const JobId job = ends_.job();
    if (!has_outdated_ends_ || time == kForever ||
        (details(job).duration ? state_.is_running(job) && live(job).ends == time
                               : record(job).state != JobState::unschedulable))
      return time;
  }
}

void Transitions::end_next(Changes& changes) {
  const Time now = state_.now_;
  const JobId job = ends_.job();
  pop_end();
  JobRecord& ended = record(job);
  if (ended.state == JobState::dropped) return;
  ended.end = now;
  if (ended.state == JobState::waiting) {
    stop_waiting(job, JobState::cancelled);
    changes.cancelled.push_back(job);
    return;
  }
  ended.state = JobState::finished;
  allocator().vacate(state_.classes().of(job), state_.placements(job));
  leave_nodes(job);
  leaving_.push_back(job);
  changes.finished.push_back(job);

  const std::optional<Time>& duration = live(job).duration;
  Attempt& attempt = state_.result_.attempts[live(job).attempt];
  attempt.end = now;
  attempt.cause = EndCause::finished;
  attempt.work = duration ? *duration - live(job).saved_work : 0;
  live(job).progress = {.work = duration.value_or(0)};
  const Time ran_for = duration ? *duration : now - ended.start.value_or(0) - latency(job);
  simulation_.estimator->observe_finish(state_.job(job), std::max<Time>(ran_for, 0));
}

void Transitions::forget_leavers() {
  for (const JobId job : leaving_) {
    spare_slots_.push_back(std::exchange(state_.slots_[job], State::kNoSlot));
    if (record(job).blocked_by) ledger_.forget(job);
  }
  leaving_.clear();
}

void Transitions::review_waits() {
  const Time now = state_.now_;
  for (const JobId job : moved_) ledger_.leave(job, now);
  for (const std::vector<JobId>* jobs : {&moved_, &arrived_}) {
    for (const JobId job : *jobs) {
      if (state_.is_waiting(job) && !ledger_.contains(job))
        ledger_.join(job, scheduler_->account_of(job, state_), now);
    }
  }
  // Where jobs block others, a mere arrival can take the place of the first.
  const bool anything_changed =
      std::exchange(cluster_changed_, false) || scheduler_->blocking() != Blocking::skip;
  ledger_.review(now, anything_changed, [this](WaitLedger::Account account) {
    return scheduler_->diagnose(account, state_);
  });
}

void Transitions::close_instant() {
  if (state_.waiting_count() > 0) review_waits();
  moved_.clear();
  arrived_.clear();
  if (Observer* observer = simulation_.observer;
      observer != nullptr && state_.is_waiting(observer->job()))
    observer->on_wait(moment(observer->job(), allocator()),
                      scheduler_->explain(observer->job(), state_));
  timeline_.record({.time = state_.now_,
                    .running = state_.running_count(),
                    .waiting = state_.waiting_count(),
                    .allocated = allocator().allocated(),
                    .stranded = allocator().stranded()});
}

RunResult Transitions::finish() && {
  std::vector<JobId> waiting = state_.waiting();
  // The order of the sums decides their last bits.
  std::ranges::sort(waiting);
  for (const JobId job : waiting) stop_waiting(job, JobState::waiting);
  RunResult& result = state_.result_;
  for (const JobId job : state_.running()) {
    if (live(job).duration)
      result.attempts[live(job).attempt].work = state_.work_done(job) - live(job).saved_work;
  }
  result.integrals.waiting = ledger_.totals();
  result.sort_attempts();
  return std::move(result);
}

}  // namespace berth
