#include "sim/engine/actions.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/core.h>

#include "base/text.hpp"
#include "sim/engine/transitions.hpp"

namespace berth {
namespace {

// With no event between them. These are enough for a tick each second over 115 days, and few
// enough to be reached in seconds.
constexpr std::int64_t kMaxIdleWakes = 10'000'000;
constexpr std::int64_t kMaxIdleStops = 2'000'000;

constexpr double kMinSpeed = 1.0 / kFullRate;
constexpr double kMaxSpeed = 1000;

}  // namespace

Actions::Actions(Transitions& transitions, const Simulation& simulation)
    : transitions_(transitions), simulation_(simulation), state_(transitions.state()) {}

void Actions::refuse(const std::string& problem) const {
  throw InvalidDecision(fmt::format("{}, at {} s, {}", simulation_.scheduler.title,
                                    to_seconds(state_.now()), problem));
}

void Actions::refuse_job(JobId job, std::string_view deed, std::string_view needed) const {
  if (job >= state_.job_count())
    refuse(fmt::format("{} job number {}, but there are {} jobs", deed, job, state_.job_count()));
  const JobState state = state_.records()[job].state;
  refuse(fmt::format(
      "{} the job {}, which is {}; expected one that is {}", deed,
      in_quotes(state_.job(job).name()),
      state == JobState::waiting && !state_.is_live(job) ? "still to arrive" : name_of(state),
      needed));
}

void Actions::expect_waiting(JobId job, std::string_view deed) const {
  if (job >= state_.job_count() || !state_.is_waiting(job)) refuse_job(job, deed, "waiting");
}

void Actions::expect_running(JobId job, std::string_view deed) const {
  if (job >= state_.job_count() || !state_.is_running(job)) refuse_job(job, deed, "running");
}

Outcome Actions::try_start_if(JobId job, const Accepts& accepts, std::span<const Placement> avoid) {
  expect_waiting(job, "started");
  transitions_.prefetch_start(job);
  const JobClass& job_class = state_.classes().of(job);
  const PlacementResult found = transitions_.allocator().place(job_class, state_.draw(), avoid);
  if (found.outcome != Outcome::placed) return found.outcome;
  if (accepts && !accepts(found.placements)) {
    transitions_.allocator().vacate(job_class, found.placements);
    return Outcome::declined;
  }
  transitions_.start(job, found.placements);
  return Outcome::placed;
}

std::optional<Refusal> Actions::try_start_on(JobId job, std::span<const NodeId> nodes) {
  expect_waiting(job, "started");
  const JobView view = state_.job(job);
  if (nodes.size() != 1 && std::ssize(nodes) != view.instance_count()) {
    refuse(
        fmt::format("gave the job {} {} nodes; expected one, or one for each of its {} instances",
                    in_quotes(view.name()), nodes.size(), view.instance_count()));
  }
  const std::size_t count = state_.fleet().pooled ? 1 : state_.fleet().nodes.size();
  if (const NodeId last = std::ranges::max(nodes); last >= count) {
    refuse(fmt::format("gave the job {} node number {}; expected 0 to {}", in_quotes(view.name()),
                       last, count - 1));
  }
  const PlacementResult found =
      transitions_.allocator().place_on(state_.classes().of(job), nodes, state_.draw());
  if (found.outcome != Outcome::placed) return found.refusal;
  transitions_.start(job, found.placements);
  return std::nullopt;
}

bool Actions::try_start(JobId job, std::span<const NodeId> nodes) {
  return nodes.empty() ? try_start_if(job) == Outcome::placed : !try_start_on(job, nodes);
}

void Actions::start(JobId job, std::span<const NodeId> nodes) {
  std::string problem;
  if (nodes.empty()) {
    if (try_start(job)) return;
    problem = fmt::format("anywhere: it is refused for {}",
                          name_of(state_.why_blocked(state_.classes().of(job)).reason));
  } else {
    const auto refusal = try_start_on(job, nodes);
    if (!refusal) return;
    problem = fmt::format(
        "on {}: {}",
        state_.fleet().pooled ? "the pool" : in_quotes(state_.fleet().nodes[refusal->node].name),
        refusal->is_closed ? "the node is closed"
                           : fmt::format("it is refused for {}", name_of(refusal->reason)));
  }
  refuse(fmt::format("started the job {}, which does not fit {}", in_quotes(state_.job(job).name()),
                     problem));
}

std::optional<std::vector<JobId>> Actions::try_displacing(JobId job, const NextVictim& next_victim,
                                                          EndCause cause) {
  expect_waiting(job, "started");
  if (cause != EndCause::suspension && cause != EndCause::preemption)
    refuse("displaced jobs that it would neither suspend nor preempt");
  Allocator& cluster = transitions_.allocator();
  const JobClasses& classes = state_.classes();
  const JobClass& job_class = classes.of(job);
  std::vector<JobId> removed;
  const auto put_back = [&] {
    for (const JobId other : removed) cluster.occupy(classes.of(other), state_.placements(other));
  };

  offered_in_.resize(state_.job_count());
  ++trials_;
  PlacementResult found;
  while (found.outcome != Outcome::placed) {
    const std::optional<JobId> victim = next_victim();
    if (!victim || *victim >= state_.job_count() || !state_.is_running(*victim)) {
      put_back();
      if (!victim) return std::nullopt;
      refuse_job(*victim, "displaced", "running");
    }
    if (std::exchange(offered_in_[*victim], trials_) == trials_) continue;
    removed.push_back(*victim);
    cluster.vacate(classes.of(*victim), state_.placements(*victim));
    if (covers(cluster.free(), job_class.total))
      found = cluster.place(job_class, state_.draw(), {});
  }

  // Most were not in the way. Those with the best claim get their places back first.
  std::vector<JobId> victims;
  for (const JobId other : std::views::reverse(removed)) {
    if (!cluster.occupy_if_free(classes.of(other), state_.placements(other)))
      victims.push_back(other);
  }
  std::ranges::sort(victims);
  for (const JobId victim : victims) {
    if (Observer* observer = simulation_.observer;
        observer != nullptr && (observer->job() == job || observer->job() == victim))
      observer->on_preemption(state_.now(), job, victim);
    transitions_.stop(victim, cause);
  }
  transitions_.start(job, found.placements);
  count_stops(std::ssize(victims));
  return victims;
}

void Actions::suspend(JobId job) {
  expect_running(job, "suspended");
  count_stops(1);
  transitions_.allocator().vacate(state_.classes().of(job), state_.placements(job));
  transitions_.stop(job, EndCause::suspension);
}

void Actions::drop(JobId job, std::optional<Reason> reason) {
  expect_waiting(job, "dropped");
  transitions_.drop(job,
                    reason ? *reason : transitions_.scheduler().explain(job, state_).cause.reason);
}

void Actions::add_overhead(JobId job, Time overhead) {
  if (job >= state_.job_count() || !(state_.is_waiting(job) || state_.is_running(job)))
    refuse_job(job, "added overhead to", "waiting or running");
  if (overhead < 0 || overhead > kMaxInputTime) {
    refuse(fmt::format("added an overhead of {} s; expected 0 to {} s", to_seconds(overhead),
                       kMaxInputTime / kSecond));
  }
  transitions_.add_overhead(job, overhead);
}

void Actions::set_speed(JobId job, double speed) {
  expect_running(job, "set the speed of");
  if (std::isnan(speed) || speed < kMinSpeed || speed > kMaxSpeed)
    refuse(fmt::format("set the speed {}; expected {:f} to {}", speed, kMinSpeed, kMaxSpeed));
  transitions_.set_rate(job, std::llround(speed * kFullRate));
}

void Actions::widen(JobId job) {
  expect_waiting(job, "widened");
  if (state_.model().holds_out(job)) transitions_.widen(job);
}

void Actions::wake_at(Time time) {
  if (time <= state_.now() || time >= kLatestTime) {
    refuse(fmt::format("asked to be woken at {} s; expected a later time, within 36 million years",
                       to_seconds(time)));
  }
  wakes_.insert(time);
}

void Actions::begin_call(bool has_events) {
  if (next_wake() == state_.now()) wakes_.erase(wakes_.begin());
  if (has_events) {
    idle_wakes_ = idle_stops_ = 0;
  } else if (++idle_wakes_ > kMaxIdleWakes) {
    refuse(
        "had woken itself 10,000,000 times in which no job arrived or ended, and so might for "
        "ever; expected it to start the jobs that wait, or to wake less often");
  }
}

void Actions::count_stops(std::int64_t jobs) {
  if ((idle_stops_ += jobs) <= kMaxIdleStops) return;
  refuse(
      "had stopped jobs 2,000,000 times in which none arrived or ended, and so might for ever; "
      "expected it to let them run for longer than their restarts take");
}

}  // namespace berth
