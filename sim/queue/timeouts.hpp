// The times at which jobs that hold out for some nodes will accept more.
#pragma once

#include <deque>
#include <utility>

#include "sim/engine/actions.hpp"

namespace berth {

class Timeouts {
 public:
  explicit Timeouts(const State& state) : state_(state) {}

  void add(JobId job) {
    if (state_.model().holds_out(job))
      pending_.emplace_back(state_.now() + state_.model().patience()->timeout, job);
  }

  // Calls widen(job) for each job whose time has come, and starts its next timeout.
  void expire(const auto& widen) {
    for (; !pending_.empty() && pending_.front().first == state_.now(); pending_.pop_front()) {
      const JobId job = pending_.front().second;
      if (!is_holding_out(job)) continue;
      widen(job);
      add(job);
    }
  }

  // After a pass. The timeout of a job that has started must not become an instant of the run.
  void ask_to_wake(Actions& actions) {
    if (pending_.empty()) return;
    actions.cancel_wake(pending_.front().first);
    while (!pending_.empty() && !is_holding_out(pending_.front().second)) pending_.pop_front();
    if (!pending_.empty()) actions.wake_at(pending_.front().first);
  }

 private:
  bool is_holding_out(JobId job) const {
    return state_.is_waiting(job) && state_.model().holds_out(job);
  }

  const State& state_;
  std::deque<std::pair<Time, JobId>> pending_;  // all are equally long, so they are in order
};

}  // namespace berth
