// Schedulers that keep the best-ranked jobs running, and suspend others to make room for them.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/engine/scheduler.hpp"

namespace berth {

// A subclass says only how jobs rank. docs/policies.md gives the rules of a pass.
class PreemptiveScheduler : public Scheduler {
 public:
  struct Options {
    Time round = 0;  // passes are only at multiples of it; with 0, at every change

    // The pass of Helios's simulator, which goes by totals and so may suspend jobs to no purpose.
    // Each job also ends a second late there.
    bool is_helios = false;
    bool waiting_wins_ties = false;
    Time (*restart_cost)(Amount gpu) = nullptr;  // in Helios's pass, by the job's size
  };

  explicit PreemptiveScheduler(const Options& options) : options_(options) {}

  void on_instant(const Changes& changes, const State& state, Actions& actions) final;

 private:
  struct Ranked {
    QueueRank rank;
    JobId job = 0;
    bool is_running = false;
  };

  // The lowest goes first.
  virtual QueueRank rank(JobId job, const State& state) const = 0;

  // How long until the rank of a running job gets worse.
  virtual Time time_to_demotion(const State& /*state*/) const { return kForever; }

  void rank_all(const State& state);
  void displace_in_order(const State& state, Actions& actions);
  bool follow_budget(const State& state, Actions& actions);
  void review_at(Time time, Actions& actions);

  Options options_;
  Time review_ = kForever;  // the wake-up that is pending
  std::vector<Ranked> ranking_;
  std::vector<std::uint64_t> refused_in_;  // by class: the last pass in which it found no room
  std::uint64_t passes_ = 0;
};

}  // namespace berth
