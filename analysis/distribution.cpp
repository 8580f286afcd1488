#include "analysis/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <utility>
#include <vector>

#include <boost/math/distributions/students_t.hpp>

namespace berth {
namespace {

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

}  // namespace

StepCurve count_over_time(std::vector<Time> begins, std::vector<Time> ends) {
  StepCurve curve;
  walk_together(cumulative_counts(std::move(begins)), cumulative_counts(std::move(ends)),
                [&](Time time, std::int64_t begun, std::int64_t ended) {
                  curve.push_back({time, begun - ended});
                });
  return curve;
}

std::int64_t peak_of(const StepCurve& curve, const Period& period) {
  std::int64_t peak = 0;
  for (const auto& [time, value] : curve) {
    if (time >= period.to) break;
    peak = time <= period.from ? value : std::max(peak, value);
  }
  return peak;
}

double mean_gap(const StepCurve& a, const StepCurve& b) {
  double area = 0;
  Step gap;
  walk_together(a, b, [&](Time time, std::int64_t in_a, std::int64_t in_b) {
    area += static_cast<double>(gap.value) * static_cast<double>(time - gap.time);
    gap = {time, std::abs(in_a - in_b)};
  });
  return gap.time > 0 ? area / static_cast<double>(gap.time) : static_cast<double>(gap.value);
}

TimeStats stats_of(std::vector<Time> sample) {
  if (sample.empty()) return {};
  const std::int64_t count = std::ssize(sample);
  // Exact, so that the mean does not depend on the order of the sample.
  __extension__ __int128 sum = 0;
  for (const Time time : sample) sum += time;

  // Each percentile lies at or after the one before, so only that part is searched again.
  auto from = sample.begin();
  const auto percentile = [&](std::int64_t percent) {
    const auto element = sample.begin() + nearest_rank(percent, count) - 1;
    std::nth_element(std::exchange(from, element), element, sample.end());
    return to_seconds(*element);
  };
  return {.count = count,
          .mean = static_cast<double>(sum) / static_cast<double>(count * kSecond),
          .p50 = percentile(50),
          .p90 = percentile(90),
          .p99 = percentile(99),
          .max = percentile(100),
          .zero_share =
              static_cast<double>(std::ranges::count(sample, 0)) / static_cast<double>(count)};
}

StepCurve cumulative_counts(std::vector<Time> sample) {
  std::ranges::sort(sample);
  StepCurve curve;
  for (std::int64_t count = 0; const Time time : sample) {
    if (curve.empty() || curve.back().time != time) curve.push_back({time});
    curve.back().value = ++count;
  }
  return curve;
}

std::optional<double> ks_distance(const StepCurve& a, const StepCurve& b) {
  if (a.empty() || b.empty()) return std::nullopt;
  double widest = 0;
  walk_together(a, b, [&](Time /*time*/, std::int64_t in_a, std::int64_t in_b) {
    widest =
        std::max(widest, std::abs(static_cast<double>(in_a) / static_cast<double>(a.back().value) -
                                  static_cast<double>(in_b) / static_cast<double>(b.back().value)));
  });
  return widest;
}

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
  if (std::ranges::count(trials, trials.front()) == std::ssize(trials))
    return {std::ssize(trials), mean};

  double squares = 0;
  for (const double trial : trials) squares += (trial - mean) * (trial - mean);
  const double t = boost::math::quantile(boost::math::students_t(count - 1), 0.975);
  return {std::ssize(trials), mean, t * std::sqrt(squares / (count - 1) / count)};
}

}  // namespace berth
