// The configuration LP: the cheapest mix of whole fillings of nodes that holds the instances of
// some instants. Fillings are generated as the duals ask for them.
#pragma once

#include <span>
#include <vector>

#include "experiments/plan/bound/presence.hpp"

namespace berth::plan {

// A value for each item, with the most that one node of each pool can hold. The second is searched
// for apart from the LP, so the two make a valid cut whether or not the LP was solved to its end.
struct Valuation {
  std::vector<double> values{};
  std::vector<double> worth{};
};

struct Configurations {
  std::vector<Valuation> valuations{};  // one for each instant that binds
  std::vector<double> nodes{};          // by pool
};

// For the items that only the pools of `group` can take. It gives up once the LP costs no more than
// `known`, a fleet whose cost in those pools is a lower bound already.
Configurations solve_configurations(const Presence& presence, std::span<const Pool> pools,
                                    const PoolSet& group, std::span<const Time> instants,
                                    const Counts& known);

}  // namespace berth::plan
