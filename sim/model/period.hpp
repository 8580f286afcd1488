// The part of a run that its figures cover.
#pragma once

#include <algorithm>

#include "base/units.hpp"

namespace berth {

// From `from` until before `to`.
struct Period {
  Time from = 0;
  Time to = kForever;

  Time length() const { return to - from; }
  bool contains(Time time) const { return time >= from && time < to; }
  Time overlap(Time start, Time end) const {
    return std::max<Time>(std::min(end, to) - std::max(start, from), 0);
  }

  // An instant has no length to average over, so it gets a millisecond, and stands for itself.
  Period with_length() const { return {from, std::max(to, from + 1)}; }

  bool operator==(const Period&) const = default;
};

// `means` lies within `totals`. Either may reach past the run's last event, whose state then holds.
struct Coverage {
  Period means{};   // over time
  Period totals{};  // and peaks; the figures of jobs are of those that become eligible in it
};

}  // namespace berth
