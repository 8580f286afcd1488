#include "tests/naive/naive.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "tests/naive/naive_preemption.hpp"

namespace berth::naive {
namespace {

class Run {
 public:
  Run(const Simulation& simulation, const QueueOrder& queue, Accounting accounting)
      : sim_(simulation),
        queue_(queue),
        jobs_(simulation.workload->jobs()),
        accounting_(accounting),
        stages_(jobs_.size(), kImpatient),
        cluster_(simulation, stages_),
        empty_(simulation, stages_),
        vacated_(simulation, stages_),
        estimates_(jobs_.size()),
        ranks_(jobs_.size()),
        progress_(jobs_.size()),
        attempts_(jobs_.size()),
        rows_(jobs_.size()),
        waited_(jobs_.size()) {
    result_.jobs.resize(jobs_.size());
    for (JobId job = 0; job < jobs_.size(); ++job)
      events_.emplace(jobs_[job].eligible(), Kind::arrival, job);
    for (JobId index = 0; index < sim_.node_changes.size(); ++index)
      events_.emplace(sim_.node_changes[index].time, Kind::node_change, index);
  }

  RunResult finish() {
    for (;;) {
      while (!events_.empty() && std::get<Time>(*events_.begin()) == now_) round();
      if (std::ranges::none_of(events_, [&](const auto& event) { return matters(event); }))
        events_.clear();
      const Time next = events_.empty() ? now_ : std::get<Time>(*events_.begin());
      if (accounting_ == Accounting::on) account(next - now_);
      if (events_.empty()) break;
      now_ = next;
    }
    result_.end = now_;
    for (JobId job = 0; job < jobs_.size(); ++job) {
      result_.jobs[job].first_attempt = static_cast<std::uint32_t>(result_.attempts.size());
      result_.jobs[job].attempt_count = static_cast<std::uint32_t>(attempts_[job].size());
      result_.attempts.insert(result_.attempts.end(), attempts_[job].begin(), attempts_[job].end());
    }
    return std::move(result_);
  }

 private:
  enum class Kind : std::uint8_t { end, node_change, timeout, arrival };

  struct Progress {
    Time started = 0;  // its last attempt
    Time saved = 0;
  };

  // A blocked job that others must not delay.
  struct Head {
    JobId job;
    Time time;
  };

  bool matters(const std::tuple<Time, Kind, JobId>& event) const {
    if (std::get<Kind>(event) != Kind::node_change) return true;
    const NodeChange::Kind kind = sim_.node_changes[std::get<JobId>(event)].kind;
    return (kind == NodeChange::Kind::open && !waiting_.empty()) ||
           (kind == NodeChange::Kind::fail && !running_.empty());
  }

  void round() {
    // Ends that arrivals add at this instant belong to the next round.
    auto last = events_.lower_bound({now_ + 1, Kind::end, 0});
    if (const auto first = events_.lower_bound({now_, Kind::arrival, 0});
        sim_.rules.one_at_a_time && first != last)
      last = std::next(first);
    const std::vector due(events_.begin(), last);
    events_.erase(events_.begin(), last);
    for (const auto& [time, kind, job] : due) {
      if (kind == Kind::end) end(job);
      if (kind == Kind::node_change) change_node(sim_.node_changes[job]);
      if (kind == Kind::timeout && !result_.jobs[job].end) hold_out(job, stages_[job] + 1);
      if (kind == Kind::arrival) arrive(job);
    }
    while (!pass()) {
    }
  }

  void change_node(const NodeChange& change) {
    for (Cluster* cluster : {&cluster_, &vacated_})
      cluster->close(change.node, change.kind == NodeChange::Kind::open ? -1 : 1);
    closures_ += change.closures();
    if (change.kind != NodeChange::Kind::fail) return;
    for (const JobId job : std::set(running_.begin(), running_.end())) {
      const auto rows = rows_[job];
      if (std::ranges::count(rows, change.node, &Placement::node) == 0) continue;
      cluster_.vacate(job, rows);
      evict(job, EndCause::failure);
    }
  }

  void evict(JobId job, EndCause cause) {
    JobRecord& record = result_.jobs[job];
    Progress& progress = progress_[job];
    Attempt& attempt = attempts_[job].back();
    attempt.end = now_;
    attempt.cause = cause;
    if (const auto& duration = jobs_[job].duration) {
      const Time begun = progress.started + latency(job);
      events_.erase({begun + *duration - progress.saved, Kind::end, job});
      Time kept = 0;
      if (const auto& interval = sim_.rules.checkpoint; interval && now_ > begun)
        kept = *interval == 0 ? now_ - begun : (now_ - begun) / *interval * *interval;
      progress.saved += kept;
      if (estimates_[job] < kForever) estimates_[job] = std::max<Time>(estimates_[job] - kept, 0);
      attempt.work = kept;
      attempt.lost = now_ - progress.started - kept;
    }
    if (progress.started == now_) attempts_[job].pop_back();
    if (record.start == now_) record.start.reset();
    record = {.start = record.start, .blocked_by = record.blocked_by};
    stages_[job] = kImpatient;
    std::erase(running_, job);
    waiting_.push_back(job);
  }

  Tenancy tenancy() { return {sim_, rows_, cluster_, running_}; }

  bool is_over_quota(JobId job, std::span<const JobId> beside) {
    return sim_.rules.quotas && !sim_.rules.quotas->borrow && tenancy().passes_quota(job, beside);
  }

  Stage last_stage(JobId job) const {
    const Patience* patience = sim_.placement->patience();
    if (patience == nullptr || sim_.fleet.pooled || sim_.rules.blocking == Blocking::drop) return 0;
    Stage last = 0;
    for (const Task& task : sim_.workload->tasks(jobs_[job]))
      last = std::max(last, patience->last_stage(task.shape));
    return last;
  }

  void hold_out(JobId job, Stage stage) {
    stages_[job] = stage < last_stage(job) ? stage : kImpatient;
    if (stages_[job] != kImpatient)
      events_.emplace(now_ + sim_.placement->patience()->timeout, Kind::timeout, job);
  }

  void stop_waiting(JobId job) {
    std::erase(waiting_, job);
    if (stages_[job] == kImpatient) return;
    std::erase_if(events_, [&](const auto& event) {
      return std::get<Kind>(event) == Kind::timeout && std::get<JobId>(event) == job;
    });
  }

  void arrive(JobId job) {
    const Job& details = jobs_[job];
    if (is_over_quota(job, {})) {
      result_.jobs[job] = {.state = JobState::unschedulable, .blocked_by = Reason::quota};
      return;
    }
    Stage stage = 0;
    for (; stage < last_stage(job); ++stage) {
      stages_[job] = stage;
      if (Cluster(empty_).place(job, 0)) break;
    }
    hold_out(job, stage);
    if (stages_[job] == kImpatient && !fits_empty_cluster(job)) {
      refuse(job, JobState::unschedulable, empty_.why_not(job, 0));
      return;
    }
    sim_.placement->observe_arrival(sim_.workload->tasks(details));
    const JobView view(*sim_.workload, job);
    const Time lifetime = details.deletion ? *details.deletion - details.eligible() : kForever;
    estimates_[job] = sim_.estimator->estimate(view, details.duration.value_or(lifetime));
    ranks_[job] = queue_.rank(view, estimates_[job]);
    waiting_.push_back(job);
    if (!details.duration && details.deletion) events_.emplace(*details.deletion, Kind::end, job);
  }

  // Remembered for lone instances, or the baseline would scan twice for every job.
  bool fits_empty_cluster(JobId job) {
    const auto tasks = sim_.workload->tasks(jobs_[job]);
    const bool is_lone = sim_.workload->instance_count(jobs_[job]) == 1 &&
                         tasks[0].max_per_node > 0 && sim_.rules.anti_affinity.empty() &&
                         !sim_.rules.locality_is_required;
    if (is_lone && lone_shapes_that_fit_.contains(tasks[0].shape)) return true;
    const auto rows = empty_.place(job, 0);
    if (rows) empty_.vacate(job, *rows);
    if (rows && is_lone) lone_shapes_that_fit_.insert(tasks[0].shape);
    return rows.has_value();
  }

  void refuse(JobId job, JobState state, std::optional<WaitCause> cause) {
    result_.jobs[job].state = state;
    if (cause) result_.jobs[job].blocked_by = cause->reason;
  }

  std::optional<WaitCause> why_not(JobId job) const {
    const auto cause = cluster_.why_not(job, starts_);
    return cause && closures_ > 0 && vacated_.why_not(job, 0) ? kUnavailable : cause;
  }

  void end(JobId job) {
    JobRecord& record = result_.jobs[job];
    if (record.state == JobState::dropped) return;
    record.end = now_;
    record.state = record.state == JobState::running ? JobState::finished : JobState::cancelled;
    stop_waiting(job);
    if (record.state == JobState::cancelled) return;
    running_.erase(std::ranges::find(running_, job));
    cluster_.vacate(job, rows_[job]);
    Attempt& attempt = attempts_[job].back();
    attempt.end = now_;
    attempt.cause = EndCause::finished;
    attempt.work = jobs_[job].duration.value_or(0) - progress_[job].saved;
    sim_.estimator->observe_finish({*sim_.workload, job},
                                   jobs_[job].duration.value_or(std::max<Time>(
                                       0, now_ - record.start.value_or(0) - latency(job))));
  }

  double dominant_share(NameId user) const {
    Resources held;
    for (const JobId job : running_) {
      if (jobs_[job].user == user) held += cluster_.held_by(job);
    }
    const Resources capacity = sim_.fleet.capacity();
    double share = 0;
    for (const Resource resource : kResources) {
      if (capacity[resource] == 0 || capacity[resource] == kUnlimited) continue;
      share = std::max(
          share, static_cast<double>(held[resource]) / static_cast<double>(capacity[resource]));
    }
    return share;
  }

  bool try_to_drop(JobId job, std::optional<WaitCause> cause) {
    if (sim_.rules.blocking != Blocking::drop) return false;
    refuse(job, JobState::dropped, cause);
    std::erase(waiting_, job);
    return true;
  }

  // For a job that has not started: it is blocked, and not behind a job on the same nodes.
  bool may_lead(JobId job) const {
    return heads_.empty() || (!head_beside(job) && !Cluster(cluster_).place(job, starts_));
  }

  // Returns false if a preemption has cut it short.
  bool pass() {
    const auto key = [&](JobId job) {
      return std::tuple(queue_.is_fair_share ? dominant_share(jobs_[job].user) : 0, ranks_[job],
                        job);
    };
    heads_.clear();
    std::vector<JobId> untried = waiting_;
    for (bool sorted = false; !untried.empty(); sorted = !queue_.is_fair_share) {
      if (!sorted) std::ranges::sort(untried, std::greater(), key);
      const JobId job = untried.back();
      untried.pop_back();
      if (is_over_quota(job, running_)) {
        try_to_drop(job, kOverQuota);
        continue;
      }
      if (try_to_start(job) || !may_lead(job)) continue;
      if (const auto preempted = tenancy().preempt_for(job, starts_)) {
        for (const JobId victim : preempted->victims) evict(victim, EndCause::preemption);
        start(job, preempted->rows);
        return false;
      }
      if (sim_.rules.blocking == Blocking::skip ||
          (sim_.rules.blocking == Blocking::drop && try_to_drop(job, why_not(job))))
        continue;
      const bool is_strict = sim_.rules.blocking == Blocking::strict;
      heads_.push_back({job, is_strict ? 0 : reserved_time(job)});
      if (is_strict) break;
    }
    return true;
  }

  Time estimated_end(JobId job) const {
    const bool is_running = result_.jobs[job].state == JobState::running;
    return std::clamp((is_running ? progress_[job].started : now_) + estimates_[job], now_,
                      kForever);
  }

  Cluster cluster_at(Time time) const {
    Cluster future = cluster_;
    for (const JobId job : running_) {
      if (estimated_end(job) <= time) future.vacate(job, rows_[job]);
    }
    return future;
  }

  Time reserved_time(JobId head) const {
    std::set<Time> times{now_};
    for (const JobId job : running_) times.insert(estimated_end(job));
    const auto first = std::ranges::find_if(
        times, [&](Time time) { return cluster_at(time).place(head, starts_).has_value(); });
    return first == times.end() ? kForever : *first;
  }

  // The first job with a reservation that shares a node with this one.
  std::optional<JobId> head_beside(JobId job) const {
    for (const Head& head : heads_) {
      if (empty_.could_share_a_node(head.job, job)) return head.job;
    }
    return std::nullopt;
  }

  // Undoes the placement if a head would no longer fit at its reserved time.
  bool harms_head(JobId job, std::span<const Placement> rows) {
    const bool harms = std::ranges::any_of(heads_, [&](const Head& head) {
      return estimated_end(job) > head.time && !cluster_at(head.time).place(head.job, starts_);
    });
    if (harms) cluster_.vacate(job, rows);
    return harms;
  }

  bool try_to_start(JobId job) {
    auto rows = cluster_.place(job, starts_);
    if (rows && harms_head(job, *rows)) {
      std::vector<Placement> reserved;
      for (const Head& head : heads_) {
        if (const auto own = cluster_at(head.time).place(head.job, starts_))
          reserved.insert(reserved.end(), own->begin(), own->end());
      }
      rows = cluster_.place(job, starts_, reserved);
      if (rows && harms_head(job, *rows)) return false;
    }
    if (rows) start(job, *rows);
    return rows.has_value();
  }

  void start(JobId job, std::span<const Placement> rows) {
    progress_[job].started = now_;
    JobRecord& record = result_.jobs[job];
    record.state = JobState::running;
    record.start = record.start.value_or(now_);
    attempts_[job].push_back(
        {.job = job,
         .start = now_,
         .first_placement = static_cast<std::uint32_t>(result_.placements.size()),
         .placement_count = static_cast<std::uint32_t>(rows.size())});
    rows_[job].assign(rows.begin(), rows.end());
    result_.placements.insert(result_.placements.end(), rows.begin(), rows.end());
    if (const auto& duration = jobs_[job].duration)
      events_.emplace(now_ + latency(job) + *duration - progress_[job].saved, Kind::end, job);
    stop_waiting(job);
    running_.push_back(job);
    ++starts_;
  }

  WaitCause cause_of(JobId job) {
    if (is_over_quota(job, running_)) return kOverQuota;
    const bool is_strict = sim_.rules.blocking == Blocking::strict;
    const JobId first = heads_.empty() ? job : heads_.front().job;
    const bool behind = is_strict && first != job;
    if (const auto cause = behind ? std::nullopt : why_not(job)) return *cause;
    const JobId blocked = is_strict ? first : head_beside(job).value_or(first);
    const WaitCause packing{cluster_.held_by(blocked).gpu > 0 ? Reason::gpu : Reason::cpu,
                            WaitKind::fragmentation};
    const WaitCause cause = why_not(blocked).value_or(packing);
    const bool is_own = heads_.empty() || (is_strict && !behind);
    return is_own ? cause : WaitCause{cause.reason, WaitKind::queue_order};
  }

  void account(Time span) {
    const Sample sample{now_, std::ssize(running_), std::ssize(waiting_), cluster_.allocated(),
                        cluster_.stranded()};
    result_.timeline.push_back(sample);
    Integrals& sums = result_.integrals;
    for (const Resource resource : kResources)
      sums.allocated[resource] += static_cast<double>(span * sample.allocated[resource]);
    for (const Reason reason : kStrandingCauses)
      sums.stranded[reason] += static_cast<double>(span * sample.stranded[reason]);
    for (const JobId job : waiting_) {
      const WaitCause cause = cause_of(job);
      sums.waiting[cause.reason][cause.kind] += static_cast<double>(span);
      waited_[job][cause.reason] += span;
      result_.jobs[job].blocked_by =
          std::ranges::max(kReasons, {}, [&](Reason reason) { return waited_[job][reason]; });
      if (waited_[job] == PerReason<Time>{}) result_.jobs[job].blocked_by = cause.reason;
    }
  }

  Time latency(JobId job) const { return sim_.start_latency.empty() ? 0 : sim_.start_latency[job]; }

  const Simulation& sim_;
  const QueueOrder& queue_;
  std::span<const Job> jobs_;
  Accounting accounting_;
  std::vector<Stage> stages_;
  Cluster cluster_;
  Cluster empty_;
  Cluster vacated_;  // with the nodes that are closed, and no job
  std::set<ShapeId> lone_shapes_that_fit_;
  std::vector<Time> estimates_;
  std::vector<QueueRank> ranks_;
  std::vector<Progress> progress_;
  std::vector<std::vector<Attempt>> attempts_;  // by job
  std::vector<std::vector<Placement>> rows_;    // likewise, of the last one
  std::vector<PerReason<Time>> waited_;
  std::set<std::tuple<Time, Kind, JobId>> events_;
  std::vector<JobId> waiting_;
  std::vector<JobId> running_;  // in the order of their starts
  std::vector<Head> heads_;
  int closures_ = 0;
  Time now_ = 0;
  std::uint64_t starts_ = 0;
  RunResult result_;
};

}  // namespace

RunResult simulate(const testing::Setup& setup, Accounting accounting) {
  const Simulation simulation = setup.simulation();
  return Run(simulation, built_in_policies()->queue(setup.queue).order, accounting).finish();
}

}  // namespace berth::naive
