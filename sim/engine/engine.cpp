#include "sim/engine/engine.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.hpp"
#include "sim/engine/node_changes.hpp"
#include "sim/engine/transitions.hpp"

namespace berth {
namespace {

// A job that needs many nodes at once may never find them all repaired.
constexpr int kMaxRepairsAwaited = 1000;

using Arrival = std::pair<Time, JobId>;

std::vector<Arrival> sorted_arrivals(const Simulation& simulation) {
  const std::span<const Job> jobs = simulation.workload->jobs();
  std::vector<bool> is_listed(jobs.size());
  std::vector<bool> is_resident(jobs.size());
  for (const auto& [job, nodes, work_done] : simulation.initial.jobs) {
    if (job >= jobs.size() || is_listed[job] || !jobs[job].preexisting || work_done < 0 ||
        work_done > jobs[job].duration.value_or(kMaxInputTime)) {
      throw InputError(
          fmt::format("the initial state: found job number {}, expected a preexisting job, listed "
                      "once, that has done from none to all of its work",
                      job));
    }
    is_listed[job] = true;
    is_resident[job] = !nodes.empty();
  }
  std::vector<Arrival> arrivals;
  arrivals.reserve(jobs.size() + 1);
  for (JobId job = 0; job < jobs.size(); ++job) {
    if (!is_resident[job]) arrivals.emplace_back(jobs[job].eligible(), job);
  }
  // Traces are in order or nearly so, which suits a merge sort.
  if (!std::ranges::is_sorted(arrivals)) std::ranges::stable_sort(arrivals, {}, &Arrival::first);
  arrivals.emplace_back(kForever, 0);
  return arrivals;
}

}  // namespace

// Moves the clock from event to event, and calls the scheduler.
class EventLoop {
 public:
  explicit EventLoop(Simulation simulation)
      : simulation_(std::move(simulation)),
        transitions_(simulation_),
        actions_(transitions_, simulation_),
        arrivals_(sorted_arrivals(simulation_)),
        node_changes_(simulation_.node_changes, simulation_.failures) {
    for (const InitialState::Started& started : simulation_.initial.jobs) restore(started);
  }

  const State& state() const { return transitions_.state(); }
  Time next() const { return next_; }
  RunResult finish() { return std::move(transitions_).finish(); }

  void step() {
    const Time now = next_;
    transitions_.set_clock(now);
    do {
      run_round(now);
      next_ = next_event();
    } while (next_ == now);
    transitions_.close_instant();
  }

 private:
  void restore(const InitialState::Started& started) {
    const auto& [job, nodes, work_done] = started;
    if (nodes.empty()) {
      suspended_work_[job] = work_done;
      return;
    }
    const bool is_admitted = transitions_.arrive(job, work_done);
    while (is_admitted && state().model().holds_out(job)) transitions_.widen(job);
    if (!is_admitted || !actions_.try_start(job, nodes)) {
      throw InputError(fmt::format("the initial state: the job {} does not fit its nodes",
                                   in_quotes(state().job(job).name())));
    }
    changes_.resident.push_back(job);
  }

  void arrive(JobId job) {
    const auto suspended = suspended_work_.find(job);
    const bool was_suspended = suspended != suspended_work_.end();
    if (!transitions_.arrive(job, was_suspended ? suspended->second : 0)) return;
    if (was_suspended) transitions_.add_overhead(job, simulation_.rules.restart_cost);
    changes_.arrived.push_back(job);
  }

  Time next_event() {
    const Time job_event = std::min(arrivals_[arrived_].first, transitions_.next_end());
    const Time change = node_changes_.next_time();
    const Time wake = actions_.next_wake();
    if (job_event < kForever) {
      repairs_awaited_ = 0;
    } else if ((wake == kForever || state().waiting_count() == 0) &&
               (change == kForever || !can_touch_a_job(change))) {
      return kForever;
    }
    return std::max(std::min({job_event, change, wake}), state().now());
  }

  // When nothing else is left to happen. A repair that no job waits for would only make the run
  // longer, and failures alone would never let it end.
  bool can_touch_a_job(Time change) {
    if (state().running_count() > 0 && node_changes_.plans_outage()) return true;
    if (state().waiting_count() == 0) return false;
    if (node_changes_.plans_opening()) return true;
    if (repairs_awaited_ == 0 ||
        (change > awaited_repair_ && repairs_awaited_ < kMaxRepairsAwaited &&
         repairs_would_start_batch_job())) {
      ++repairs_awaited_;
      awaited_repair_ = node_changes_.last_repair();
    }
    return change <= awaited_repair_;
  }

  bool repairs_would_start_batch_job() const {
    if (node_changes_.last_repair() <= state().now()) return false;
    const JobClasses& classes = state().classes();
    const std::unique_ptr<Allocator> repaired = state().model().make_allocator(4);
    for (const NodeChange& change : node_changes_.planned_so_far())
      repaired->close_node(change.node, change.closures());
    for (const JobId job : state().running())
      repaired->occupy(classes.of(job), state().placements(job));
    return std::ranges::any_of(state().waiting(), [&](JobId job) {
      return !state().job(job).is_service() && !repaired->why_not(classes.of(job), state().draw());
    });
  }

  void run_round(Time now) {
    const std::size_t first_arrival = arrived_;
    const std::size_t first_planned = node_changes_.planned_so_far().size();
    while (transitions_.next_end() == now) transitions_.end_next(changes_);
    while (node_changes_.next_time() == now)
      transitions_.change_node(node_changes_.pop(), changes_);
    while (arrivals_[arrived_].first <= now) {
      const JobId job = arrivals_[arrived_++].second;
      prefetch_arrival();
      arrive(job);
      if (simulation_.rules.one_at_a_time) break;
    }
    // Failures never cease, so they do not excuse a scheduler that wakes itself for ever.
    actions_.begin_call(arrived_ > first_arrival || !changes_.finished.empty() ||
                        !changes_.cancelled.empty() || !changes_.evicted.empty() ||
                        node_changes_.planned_so_far().size() > first_planned);
    transitions_.scheduler().on_instant(changes_, state(), actions_);
    transitions_.forget_leavers();
    changes_.nodes.clear();
    for (std::vector<JobId>* jobs : {&changes_.resident, &changes_.finished, &changes_.cancelled,
                                     &changes_.evicted, &changes_.arrived})
      jobs->clear();
  }

  // Two ahead, since one event takes less time than a fetch from memory can.
  [[gnu::always_inline]] void prefetch_arrival() const {
    const JobId job = arrivals_[std::min(arrived_ + 1, arrivals_.size() - 1)].second;
    __builtin_prefetch(&arrivals_[std::min(arrived_ + 8, arrivals_.size() - 1)]);
    const Job& details = simulation_.workload->jobs()[job];
    __builtin_prefetch(&details.submit);
    __builtin_prefetch(&details.time_limit);
    __builtin_prefetch(&details.role);
    __builtin_prefetch(&details.task_count);
    transitions_.prefetch(job);
  }

  Simulation simulation_;
  Transitions transitions_;
  Actions actions_;
  Changes changes_;
  Time next_ = 0;

  std::vector<Arrival> arrivals_;  // ends with one at kForever, which never happens
  std::size_t arrived_ = 0;
  std::map<JobId, Time> suspended_work_;  // of the initial state
  NodeChanges node_changes_;
  int repairs_awaited_ = 0;  // rounds of them, since a job last had an arrival or an end ahead
  Time awaited_repair_ = 0;
};

Engine::Engine(Simulation simulation) : loop_(std::make_unique<EventLoop>(std::move(simulation))) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

const State& Engine::state() const { return loop_->state(); }

bool Engine::step() {
  if (loop_->next() == kForever) return false;
  loop_->step();
  return true;
}

void Engine::run_until(Time time) {
  while (loop_->next() <= time && step()) {
  }
}

RunResult Engine::finish() && {
  run_until(kForever);
  return std::exchange(loop_, nullptr)->finish();
}

}  // namespace berth
