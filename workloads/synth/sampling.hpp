// Ways of drawing from measured tables that give the same bits on every machine: they use only
// the operations that IEEE 754 defines exactly.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <span>
#include <vector>

#include "base/random.hpp"

namespace berth::synth {

// A piecewise-linear function. As a table of quantiles, x runs from 0 to 1.
class Curve {
 public:
  struct Knot {
    double x;
    double y;
  };

  // At least two knots, in strictly rising order of x.
  Curve(std::initializer_list<Knot> knots) : knots_(knots) {}

  // `x` must lie between the first knot and the last.
  double at(double x) const {
    const auto right =
        std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, x, {}, &Knot::x);
    const Knot& left = *(right - 1);
    return left.y + (right->y - left.y) * (x - left.x) / (right->x - left.x);
  }

  double highest() const { return std::ranges::max(knots_, {}, &Knot::y).y; }

  // A random quantile, rounded to a whole number.
  std::int64_t draw(Random& random) const { return std::llround(at(random.unit())); }

  // The middles of `count` equally likely strata, in rising order.
  std::vector<double> strata(std::int64_t count) const {
    std::vector<double> values(count);
    for (std::int64_t index = 0; index < count; ++index) {
      values[index] = at((static_cast<double>(index) + 0.5) / static_cast<double>(count));
    }
    return values;
  }

 private:
  std::vector<Knot> knots_;
};

inline bool chance(double odds, Random& random) { return random.unit() < odds; }

// Values with positive weights, laid end to end from 0 to 1.
template <class Value>
class Odds {
 public:
  struct Entry {
    Value value;
    double weight;
  };

  struct Hit {
    const Value& value;
    double within;  // where in the value's own stretch, from 0 to 1
  };

  Odds(std::initializer_list<Entry> entries) {
    for (const Entry& entry : entries) add(entry.value, entry.weight);
  }

  void add(const Value& value, double weight) {
    values_.push_back(value);
    starts_.push_back(total_);
    total_ += weight;
  }

  // `x` is from 0 to 1. There must be a value.
  Hit at(double x) const {
    const auto next = std::ranges::upper_bound(starts_, x * total_);
    const double start = *(next - 1);
    const double end = next == starts_.end() ? total_ : *next;
    return {values_[next - starts_.begin() - 1], (x * total_ - start) / (end - start)};
  }

  const Value& draw(Random& random) const { return at(random.unit()).value; }

 private:
  std::vector<Value> values_;
  std::vector<double> starts_;
  double total_ = 0;
};

// Whole numbers in proportion to `weights` that add up to `total`. Some weight must be positive.
inline std::vector<std::int64_t> apportion(std::int64_t total, std::span<const double> weights) {
  const double whole = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::int64_t> shares;
  shares.reserve(weights.size());
  // Rounding the running sum keeps the errors from adding up.
  double sum = 0;
  std::int64_t given = 0;
  for (const double weight : weights) {
    sum += weight;
    shares.push_back(std::llround(static_cast<double>(total) * (sum / whole)) - given);
    given += shares.back();
  }
  return shares;
}

// Drawing without replacement, so that an emptied urn has met its quotas exactly. Nothing may be
// taken from an empty urn.
class Urn {
 public:
  struct Handful {
    std::size_t kind;
    std::int64_t count;
  };

  // Holds `total` items, with the kinds in proportion to `weights`.
  Urn(std::int64_t total, std::span<const double> weights) : left_(apportion(total, weights)) {}

  std::int64_t left(std::size_t kind) const { return left_[kind]; }

  // One item, with the odds of each kind multiplied by its positive `bias`.
  std::size_t take_one(std::span<const double> bias, Random& random) {
    const auto odds = [&](std::size_t kind) {
      return static_cast<double>(left_[kind]) * bias[kind];
    };
    return take(1, odds, random).kind;
  }

  // `wanted` items of one kind or, if no kind has so many, all of the commonest.
  Handful take_alike(std::int64_t wanted, Random& random) {
    const std::int64_t count = std::min(wanted, std::ranges::max(left_));
    const auto odds = [&](std::size_t kind) {
      return left_[kind] >= count ? static_cast<double>(left_[kind]) : 0;
    };
    return take(count, odds, random);
  }

 private:
  // Of one kind, which is picked with the odds of `weight(kind)`. Some weight must be positive.
  template <class Weight>
  Handful take(std::int64_t count, const Weight& weight, Random& random) {
    double total = 0;
    for (std::size_t kind = 0; kind < left_.size(); ++kind) total += weight(kind);
    const double target = random.unit() * total;
    std::size_t picked = 0;
    for (double sum = weight(picked); sum <= target;) sum += weight(++picked);
    left_[picked] -= count;
    return {picked, count};
  }

  std::vector<std::int64_t> left_;
};

}  // namespace berth::synth
