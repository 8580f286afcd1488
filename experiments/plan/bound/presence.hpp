// When jobs must be on their nodes, in every run that keeps to an allowance.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "experiments/plan/allowance.hpp"
#include "experiments/plan/bound/items.hpp"

namespace berth::plan {

// Values are by job. Keeps references to its arguments.
class Presence {
 public:
  Presence(const Items& items, const Allowance& allowance, const Upsets& upsets);

  const Items& items() const { return items_; }

  // The first instant at which the jobs that must be running are worth the most.
  Time busiest_instant(std::span<const double> values) const;

  // The least that the running jobs are worth, on average from `from` until before `to`, if the
  // allowance's misses are the most valuable ones.
  double least_value(std::span<const double> values, Time from, Time to) const;
  double least_value(std::span<const double> values, Time instant) const {
    return least_value(values, instant, instant + 1);
  }

  // By item, with no job let off: how many instances must be running then, and at any one time.
  std::vector<std::int64_t> instances_at(Time instant) const;
  std::vector<std::int64_t> most_instances() const;

  // The longest patience of a job that can put off its work: how far work can be put off.
  Time slack() const { return slack_; }

 private:
  // A job's time on its nodes, if it starts at once and if it starts as late as it may.
  struct RunWindows {
    JobId job;
    Time early_start, early_end, late_start, late_end;
    // If it can be stopped: the patience that it may use up at any time. No instant of the run is
    // then sure to see it, so its late start is after them all.
    Time pause;
  };
  struct Change {
    Time time;
    int sign;
    JobId job;
    auto operator<=>(const Change&) const = default;
  };

  const Items& items_;
  std::int64_t misses_;
  Time slack_ = 0;
  std::vector<RunWindows> windows_;
  std::vector<Change> changes_;  // of the times that both intervals share; ends come first
};

}  // namespace berth::plan
