// Whole numbers that change at instants.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/units.hpp"

namespace berth {

struct Step {
  Time time = 0;
  std::int64_t value = 0;

  bool operator==(const Step&) const = default;
};

// In order of time. Each value holds until the next step; before the first, it is 0.
using StepCurve = std::vector<Step>;

// How many have begun and not ended, after all that happens at each instant.
StepCurve count_over_time(std::vector<Time> begins, std::vector<Time> ends);

std::int64_t peak_of(const StepCurve& curve);

// The mean of |a - b| over time, from 0 to the last step of either.
double mean_gap(const StepCurve& a, const StepCurve& b);

// Calls visit(time, value of a, value of b) at each time at which either has a step.
template <class Visit>
void walk_together(const StepCurve& a, const StepCurve& b, Visit visit) {
  auto next_a = a.begin();
  auto next_b = b.begin();
  std::int64_t in_a = 0;
  std::int64_t in_b = 0;
  while (next_a != a.end() || next_b != b.end()) {
    const Time time = next_a == a.end()   ? next_b->time
                      : next_b == b.end() ? next_a->time
                                          : std::min(next_a->time, next_b->time);
    if (next_a != a.end() && next_a->time == time) in_a = (next_a++)->value;
    if (next_b != b.end() && next_b->time == time) in_b = (next_b++)->value;
    visit(time, in_a, in_b);
  }
}

}  // namespace berth
