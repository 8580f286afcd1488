// Statistics of samples, and of whole numbers that change at instants.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/units.hpp"
#include "sim/model/period.hpp"

namespace berth {

// None if there is no whole.
std::optional<double> ratio_of(auto part, auto whole) {
  if (whole <= 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

struct Step {
  Time time = 0;
  std::int64_t value = 0;

  bool operator==(const Step&) const = default;
};

// In order of time. Each value holds until the next step; before the first, it is 0.
using StepCurve = std::vector<Step>;

// How many have begun and not ended, after all that happens at each instant.
StepCurve count_over_time(std::vector<Time> begins, std::vector<Time> ends);

std::int64_t peak_of(const StepCurve& curve, const Period& period = {});

// The mean of |a - b| over time, from 0 to the last step of either.
double mean_gap(const StepCurve& a, const StepCurve& b);

// In seconds, with nearest-rank percentiles. With a count of 0, the rest mean nothing.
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

// The place of a percentile among `count` sorted values, from 1.
constexpr std::int64_t nearest_rank(std::int64_t percent, std::int64_t count) {
  return (percent * count + 99) / 100;
}

// At each distinct time in the sample, how many are at most that.
StepCurve cumulative_counts(std::vector<Time> sample);

// The Kolmogorov-Smirnov distance: the largest gap between two CDFs, from 0 to 1. Takes the results
// of cumulative_counts(); none if either is empty.
std::optional<double> ks_distance(const StepCurve& a, const StepCurve& b);

// The mean of a few independent trials, and how sure it is.
struct Estimate {
  std::int64_t trials = 0;
  std::optional<double> mean{};    // if there is a trial
  std::optional<double> margin{};  // half of the 95% confidence interval; if two trials differ
};

// By Student's t. Values that are NaN are no trials. Trials that are all equal say nothing of how
// sure their mean is.
Estimate estimate_mean(std::span<const double> values);

}  // namespace berth
