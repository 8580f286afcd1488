#include "analysis/confidence.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include <boost/math/distributions/students_t.hpp>

namespace berth {

Estimate estimate_mean(std::span<const double> values) {
  std::vector<double> trials;
  std::ranges::copy_if(values, std::back_inserter(trials),
                       [](double value) { return !std::isnan(value); });
  if (trials.empty()) return {};
  const auto count = static_cast<double>(trials.size());
  // Measured from the first, so that equal trials have exactly their value and no spread.
  double offsets = 0;
  for (const double trial : trials) offsets += trial - trials.front();
  const double mean = trials.front() + offsets / count;
  if (trials.size() == 1) return {1, mean};

  double squares = 0;
  for (const double trial : trials) squares += (trial - mean) * (trial - mean);
  const double t = boost::math::quantile(boost::math::students_t(count - 1), 0.975);
  return {std::ssize(trials), mean, t * std::sqrt(squares / (count - 1) / count)};
}

}  // namespace berth
