// Statistics of a sample of times. Percentiles are nearest-rank.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/step_curve.hpp"
#include "base/units.hpp"

namespace berth {

// In seconds. With a count of 0, the rest mean nothing.
struct TimeStats {
  std::int64_t count = 0;
  double mean = 0;
  double p50 = 0;
  double p90 = 0;
  double p99 = 0;
  double max = 0;
  double zero_share = 0;  // from 0 to 1
};

TimeStats stats_of(std::vector<Time> sample);

// At each distinct time in the sample, how many are at most that.
StepCurve cumulative_counts(std::vector<Time> sample);

// The Kolmogorov-Smirnov distance: the largest gap between two CDFs, from 0 to 1. Takes the results
// of cumulative_counts(); none if either is empty.
std::optional<double> ks_distance(const StepCurve& a, const StepCurve& b);

}  // namespace berth
