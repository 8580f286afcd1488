// The cheapest whole numbers of nodes that satisfy a space's cuts.
#pragma once

#include <optional>

#include "experiments/plan/space.hpp"

namespace berth::plan {

struct Cheapest {
  double cost = 0;  // no fleet that the space allows costs less
  Counts counts{};  // of that cost, unless the search was cut short
};

// By branch and bound. Nothing if the pools' maxima cannot satisfy the cuts.
std::optional<Cheapest> cheapest_in(const Space& space);

}  // namespace berth::plan
