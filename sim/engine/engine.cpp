#include "sim/engine/engine.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/random.hpp"
#include "sim/engine/event_queue.hpp"
#include "sim/engine/restarts.hpp"
#include "sim/engine/timeline.hpp"
#include "sim/engine/wait_ledger.hpp"
#include "sim/queue/queue_scheduler.hpp"

namespace berth {
namespace {

using Event = std::pair<Time, JobId>;

std::vector<Event> sorted_arrivals(std::span<const Job> jobs) {
  std::vector<Event> arrivals;
  arrivals.reserve(jobs.size());
  for (JobId job = 0; job < jobs.size(); ++job) arrivals.emplace_back(jobs[job].submit, job);
  // Traces are in order or nearly so, which suits a merge sort.
  if (!std::ranges::is_sorted(arrivals)) std::ranges::stable_sort(arrivals, {}, &Event::first);
  arrivals.emplace_back(kForever, 0);
  return arrivals;
}

// Moves the clock from event to event, and keeps the records.
class Engine final : Scheduler::Listener {
 public:
  explicit Engine(const Simulation& simulation)
      : simulation_(simulation),
        jobs_(simulation.workload.jobs()),
        result_{.jobs = std::vector<JobRecord>(jobs_.size())},
        scheduler_(simulation, result_, *this),
        ledger_(jobs_.size(), scheduler_.classes().size(),
                simulation.rules.blocking == Blocking::strict),
        timeline_(result_, simulation.workload.roles.size()),
        arrivals_(sorted_arrivals(jobs_)),
        changes_(simulation.node_changes) {
    if (simulation.can_evict()) restarts_.emplace(simulation, result_);
    result_.placements.reserve(jobs_.size());
    for (const NodeChange& change : changes_) {
      if (change.kind == NodeChange::Kind::open) last_opening_ = change.time;
      if (change.kind == NodeChange::Kind::fail) last_failure_ = change.time;
    }
  }

  RunResult run() && {
    for (Time next = 0; next < kForever; next = next_event()) {
      now_ = next;
      const std::size_t first_arrival = arrived_;
      do {
        run_round();
      } while (next_event() == now_);
      close_instant(std::span(arrivals_).subspan(first_arrival, arrived_ - first_arrival));
      result_.is_abandoned =
          simulation_.should_abandon && simulation_.should_abandon(now_, result_);
      if (result_.is_abandoned) return std::move(result_);
    }
    for (JobId job = 0; job < jobs_.size(); ++job) {
      if (is_waiting(job)) stop_waiting(job, JobState::waiting);
    }
    if (restarts_) restarts_->sort_evictions();
    result_.integrals.waiting = ledger_.totals();
    return std::move(result_);
  }

 private:
  Time next_event() {
    Time next = std::min(arrivals_[arrived_].first, next_end());
    while (!timeouts_.empty() && !is_holding_out(timeouts_.front().second)) timeouts_.pop_front();
    if (!timeouts_.empty()) next = std::min(next, timeouts_.front().first);
    return !changes_.empty() && (next < kForever || can_changes_matter())
               ? std::min(next, changes_.front().time)
               : next;
  }

  // A repair that no job waits for would only make the run longer, and its means smaller.
  bool can_changes_matter() const {
    return (scheduler_.waiting() > 0 && changes_.front().time <= last_opening_) ||
           (timeline_.running() > 0 && changes_.front().time <= last_failure_);
  }

  bool is_waiting(JobId job) const { return result_.jobs[job].state == JobState::waiting; }
  bool is_holding_out(JobId job) const { return is_waiting(job) && scheduler_.holds_out(job); }

  Time next_end() {
    while (restarts_ && ends_.next_time() < kForever &&
           !restarts_->ends_at(ends_.next_job(), ends_.next_time()))
      ends_.pop();
    return ends_.next_time();
  }

  void run_round() {
    while (next_end() == now_) {
      const JobId job = ends_.next_job();
      ends_.pop();
      end(job);
    }
    for (; !changes_.empty() && changes_.front().time == now_; changes_ = changes_.subspan(1))
      change_node(changes_.front());
    for (; !timeouts_.empty() && timeouts_.front().first == now_; timeouts_.pop_front())
      time_out(timeouts_.front().second);
    while (arrivals_[arrived_].first == now_) {
      prefetch_next_events();
      arrive(arrivals_[arrived_++].second);
      if (simulation_.rules.one_at_a_time) break;
    }
    prefetch_next_events();
    scheduler_.pass(now_);
  }

  // In a long trace, a job's data is not in the CPU's cache when its event comes up.
  void prefetch_next_events() const {
    if (jobs_.empty()) return;
    const Job& arriving = jobs_[arrivals_[std::min(arrived_ + 1, jobs_.size())].second];
    __builtin_prefetch(&arriving.submit);
    __builtin_prefetch(&arriving.deletion);
    __builtin_prefetch(&arriving.role);
    const JobId ending = ends_.next_job();
    __builtin_prefetch(&result_.jobs[ending].state);
    __builtin_prefetch(&jobs_[ending].role);
  }

  void arrive(JobId job) {
    const std::uint32_t epoch = simulation_.placement.epoch();
    if (const auto reason = scheduler_.submit(job, now_)) {
      result_.jobs[job].state = JobState::unschedulable;
      result_.jobs[job].blocked_by = reason;
      return;
    }
    if (const auto& deletion = jobs_[job].deletion; deletion && !jobs_[job].duration)
      ends_.push(*deletion, job);
    set_timeout(job);
    // Where unlike tasks get stuck turns on the scores.
    cluster_changed_ |= simulation_.placement.epoch() != epoch;
  }

  void set_timeout(JobId job) {
    if (scheduler_.holds_out(job)) timeouts_.emplace_back(now_ + scheduler_.timeout(), job);
  }

  void time_out(JobId job) {
    if (!is_holding_out(job)) return;
    scheduler_.widen(job);
    moved_.push_back({job});
    set_timeout(job);
  }

  void change_node(const NodeChange& change) {
    cluster_changed_ = true;
    scheduler_.close_node(change.node, change.kind == NodeChange::Kind::open ? -1 : 1);
    if (change.kind != NodeChange::Kind::fail || !restarts_) return;
    for (const JobId job : restarts_->jobs_on(change.node)) {
      scheduler_.release(job);
      evict(job, EvictionCause::failure, *restarts_);
    }
  }

  void on_preempt(JobId job) override {
    if (restarts_) evict(job, EvictionCause::preemption, *restarts_);
  }

  void evict(JobId job, EvictionCause cause, Restarts& restarts) {
    const Time saved = restarts.saved(job);
    restarts.evicted(job, now_, cause);
    result_.jobs[job].state = JobState::waiting;
    timeline_.count_running(jobs_[job].role, -1);
    scheduler_.requeue(job, restarts.saved(job) - saved);
    moved_.push_back({job});
  }

  void end(JobId job) {
    JobRecord& record = result_.jobs[job];
    if (record.state == JobState::dropped) return;
    record.end = now_;
    if (record.state == JobState::waiting) {
      scheduler_.cancel(job);
      stop_waiting(job, JobState::cancelled);
      return;
    }
    record.state = JobState::finished;
    scheduler_.release(job);
    if (restarts_) restarts_->finished(job);
    cluster_changed_ = true;
    timeline_.count_running(jobs_[job].role, -1);
    const Time ran_for =
        jobs_[job].duration.value_or(now_ - record.start.value_or(0) - latency(job));
    simulation_.estimator.observe_finish(jobs_[job], std::max<Time>(ran_for, 0));
  }

  void on_start(JobId job, std::span<const Placement> placements) override {
    stop_waiting(job, JobState::running);
    cluster_changed_ = true;
    JobRecord& record = result_.jobs[job];
    record.start = record.start.value_or(now_);
    record.first_placement = static_cast<std::uint32_t>(result_.placements.size());
    record.placement_count = static_cast<std::uint32_t>(placements.size());
    result_.placements.insert(result_.placements.end(), placements.begin(), placements.end());
    timeline_.count_running(jobs_[job].role, 1);
    if (restarts_) restarts_->started(job, now_, now_ + latency(job));
    if (const auto& duration = jobs_[job].duration) {
      const Time end = now_ + latency(job) + *duration - (restarts_ ? restarts_->saved(job) : 0);
      if (end >= kForever / 2) {
        throw InputError(
            "the simulated time passes the limit of 36 million years; check the unit of the "
            "trace's durations");
      }
      ends_.push(end, job);
    }
  }

  void on_drop(JobId job, Reason reason) override {
    result_.jobs[job].state = JobState::dropped;
    result_.jobs[job].blocked_by = reason;
  }

  void stop_waiting(JobId job, JobState state) {
    result_.jobs[job].state = state;
    if (const auto reason = ledger_.leave(job, now_)) result_.jobs[job].blocked_by = reason;
  }

  void close_instant(std::span<const Event> arrivals) {
    if (scheduler_.waiting() > 0) {
      std::erase_if(moved_, [&](const Moved& moved) { return !is_waiting(moved.job); });
      for (auto& [job, waited] : moved_) {
        if (ledger_.contains(job)) waited = ledger_.withdraw(job, now_);
      }
      for (const auto& [job, waited] : moved_) join_ledger(job, waited);
      for (const auto& [time, job] : arrivals) join_ledger(job, {});
      // Where jobs block others, a mere arrival can take the place of the first.
      const bool anything_changed =
          std::exchange(cluster_changed_, false) || simulation_.rules.blocking != Blocking::skip;
      ledger_.review(now_, anything_changed, [this](WaitLedger::Account account) {
        return scheduler_.is_single_file() ? scheduler_.diagnose_head()
                                           : scheduler_.diagnose(account);
      });
    }
    moved_.clear();
    if (const Observer* observer = simulation_.observer;
        observer != nullptr && is_waiting(observer->job()) && jobs_[observer->job()].submit <= now_)
      scheduler_.report_wait(now_);
    timeline_.record({.time = now_,
                      .waiting = scheduler_.waiting(),
                      .allocated = scheduler_.allocated(),
                      .stranded = scheduler_.stranded()});
  }

  void join_ledger(JobId job, const WaitLedger::Clocks& waited) {
    if (!is_waiting(job) || ledger_.contains(job)) return;
    ledger_.join(job, scheduler_.is_single_file() ? 0 : scheduler_.classes().id_of(job), now_,
                 waited);
  }

  Time latency(JobId job) const {
    return simulation_.start_latency.empty() ? 0 : simulation_.start_latency[job];
  }

  const Simulation& simulation_;
  std::span<const Job> jobs_;
  RunResult result_;
  Scheduler scheduler_;
  WaitLedger ledger_;
  Timeline timeline_;

  std::vector<Event> arrivals_;  // ends with one at kForever, which never happens
  EventQueue ends_;
  std::span<const NodeChange> changes_;  // those to come
  Time last_opening_ = -1;
  Time last_failure_ = -1;
  std::optional<Restarts> restarts_;
  std::size_t arrived_ = 0;
  Time now_ = 0;
  bool cluster_changed_ = false;  // since the reasons for waiting were last reviewed

  struct Moved {
    JobId job = 0;
    WaitLedger::Clocks waited{};
  };
  std::deque<Event> timeouts_;  // all are equally long, so they are in order
  std::vector<Moved> moved_;    // widened or evicted at this instant, and not yet on their accounts
};

}  // namespace

std::vector<NodeId> tie_order(const Simulation& simulation) {
  const bool is_shuffled =
      simulation.rules.ties == Ties::shuffled && simulation.placement.pick() == Pick::best_score;
  if (is_shuffled && !simulation.shuffled_nodes.empty())
    return {simulation.shuffled_nodes.begin(), simulation.shuffled_nodes.end()};
  std::vector<NodeId> nodes(simulation.fleet.nodes.size());
  std::iota(nodes.begin(), nodes.end(), NodeId{0});
  if (is_shuffled) Random(simulation.rules.seed, Stream::ties).shuffle(std::span(nodes));
  return nodes;
}

RunResult simulate(const Simulation& simulation) { return Engine(simulation).run(); }

}  // namespace berth
