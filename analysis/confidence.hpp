// The mean of a few independent trials, and how sure it is.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace berth {

struct Estimate {
  std::int64_t trials = 0;
  std::optional<double> mean{};    // if there is a trial
  std::optional<double> margin{};  // half of the 95% confidence interval; if there are two
};

// By Student's t. Values that are NaN are no trials.
Estimate estimate_mean(std::span<const double> values);

}  // namespace berth
