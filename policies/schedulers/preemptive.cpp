#include "policies/schedulers/preemptive.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace berth {

void PreemptiveScheduler::on_instant(const Changes& changes, const State& state, Actions& actions) {
  if (options_.is_helios) {
    for (const JobId job : changes.arrived) actions.add_overhead(job, kSecond);
  }
  const Time now = state.now();
  if (state.waiting_count() == 0) return review_at(kForever, actions);
  if (options_.round > 0 && now % options_.round != 0) return review_at(now, actions);

  rank_all(state);
  ++passes_;
  refused_in_.resize(state.classes().size());
  if (!options_.is_helios) {
    displace_in_order(state, actions);
  } else if (follow_budget(state, actions)) {
    // Restart costs and the order of ties have changed, so the next pass may choose others.
    return review_at(now + 1, actions);
  }
  review_at(state.waiting_count() > 0 ? now + time_to_demotion(state) : kForever, actions);
}

// The pass will be in the first round from `time` on.
void PreemptiveScheduler::review_at(Time time, Actions& actions) {
  if (options_.round > 0) time += (options_.round - time % options_.round) % options_.round;
  actions.cancel_wake(std::exchange(review_, time));
  if (time < kLatestTime) actions.wake_at(time);
}

// Leaves out the running jobs that are ahead of all waiting ones, since no pass can touch them.
void PreemptiveScheduler::rank_all(const State& state) {
  ranking_.clear();
  for (const JobId job : state.waiting()) ranking_.push_back({rank(job, state), job, false});
  const auto waiting = std::ssize(ranking_);
  const QueueRank first = std::ranges::min(ranking_, {}, &Ranked::rank).rank;
  for (const JobId job : state.running()) {
    if (const QueueRank own = rank(job, state); own >= first) ranking_.push_back({own, job, true});
  }
  if (!options_.waiting_wins_ties) std::ranges::rotate(ranking_, ranking_.begin() + waiting);
  std::ranges::stable_sort(ranking_, {}, &Ranked::rank);
}

// Each waiting job in turn starts if it can, in the place of jobs behind it if it must.
void PreemptiveScheduler::displace_in_order(const State& state, Actions& actions) {
  const JobClasses& classes = state.classes();
  std::vector<JobId> behind;  // the jobs that ran when the pass began, the last-ranked first
  Resources held_behind;
  for (const Ranked& other : std::views::reverse(ranking_)) {
    if (!other.is_running) continue;
    behind.push_back(other.job);
    held_behind += classes.of(other.job).total;
  }
  for (const auto& [rank, job, was_running] : ranking_) {
    if (was_running) behind.pop_back();
    if (state.is_running(job)) {
      held_behind -= classes.of(job).total;
      continue;
    }
    // A later job of a class has fewer to displace than the one that was refused.
    if (std::exchange(refused_in_[classes.id_of(job)], passes_) == passes_) continue;
    if (!covers(state.capacity().free() + held_behind, classes.of(job).total)) continue;
    if (!actions.try_start(job)) {
      auto victim = behind.begin();
      const auto next_victim = [&] {
        victim = std::find_if(victim, behind.end(), [&](JobId id) { return state.is_running(id); });
        return victim != behind.end() ? std::optional(*victim++) : std::nullopt;
      };
      const auto victims = actions.try_displacing(job, next_victim, EndCause::suspension);
      if (!victims) continue;
      for (const JobId suspended : *victims) held_behind -= classes.of(suspended).total;
    }
    refused_in_[classes.id_of(job)] = 0;
  }
}

// Returns whether it has changed anything.
bool PreemptiveScheduler::follow_budget(const State& state, Actions& actions) {
  const JobClasses& classes = state.classes();
  Resources budget = state.capacity().free();
  for (const Ranked& entry : ranking_) {
    if (entry.is_running) budget += classes.of(entry.job).total;
  }
  bool has_changed = false;
  std::vector<JobId> chosen;
  for (const auto& [rank, job, is_running] : ranking_) {
    const Resources& total = classes.of(job).total;
    if (covers(budget, total)) {
      budget -= total;
      if (!is_running) chosen.push_back(job);
    } else if (is_running) {
      actions.suspend(job);
      actions.add_overhead(job, options_.restart_cost(total.gpu));
      has_changed = true;
    }
  }
  for (const JobId job : chosen) has_changed |= actions.try_start(job);
  return has_changed;
}

}  // namespace berth
