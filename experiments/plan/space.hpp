// The fleets that a plan may choose from.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "experiments/plan/space.hpp"
#include "scenario/plan/spec.hpp"

namespace berth::plan {

// Both by position in `cluster.pools`.
using Counts = std::vector<std::int64_t>;
using PoolSet = std::vector<bool>;

// What every fleet that meets the targets satisfies: the sum of worth x count is at least `need`.
struct Cut {
  std::vector<double> worth{};  // of one node, by pool; none is negative
  double need = 0;

  double supply(const Counts& counts) const;
};

// Scaled so that the largest worth is 1, and eased by more than rounding can have added.
Cut make_cut(std::vector<double> worth, double need);

struct Space {
  std::vector<Pool> pools{};
  std::vector<Cut> cuts{};

  Counts least() const;
  Counts most() const;

  // Per hour.
  double cost(const Counts& counts) const;

  // At equal cost, the one with fewer nodes is.
  bool is_cheaper(const Counts& one, const Counts& other) const;

  // Whether it has a node, is within the pools' limits, and satisfies every cut.
  bool allows(const Counts& counts) const;

  // The least count of `pool` that its minimum and the cuts allow beside the other counts.
  std::int64_t fewest(Counts counts, std::size_t pool) const;

  // Every allowed fleet that is cheaper than `rival`, the cheapest first; or nothing if there are
  // more than `most_fleets`.
  std::optional<std::vector<Counts>> all_cheaper(const Counts& rival,
                                                 std::size_t most_fleets) const;
};

std::int64_t nodes_in(const Counts& counts);

// The cheapest whole numbers of nodes that satisfy a space's cuts.
struct Cheapest {
  double cost = 0;  // no fleet that the space allows costs less
  Counts counts{};  // of that cost, unless the search was cut short
};

// By branch and bound. Nothing if the pools' maxima cannot satisfy the cuts.
std::optional<Cheapest> cheapest_in(const Space& space);

}  // namespace berth::plan
