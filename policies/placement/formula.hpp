// The built-in placement policies. Adding one to this list gives it a name and every back end.
#pragma once

#include <concepts>
#include <variant>

#include "policies/placement/atc23.hpp"
#include "policies/placement/fgd.hpp"
#include "policies/placement/headroom_tables.hpp"
#include "policies/placement/helios.hpp"
#include "policies/placement/kubernetes.hpp"
#include "policies/placement/means.hpp"
#include "policies/placement/reserve_and_pack.hpp"
#include "policies/placement/unscored.hpp"
#include "policies/placement/weighted.hpp"

namespace berth {

using Formula =
    std::variant<Headroom, FirstFit, BestFit, Spread, DotProduct, RandomFit, Weighted,
                 KubeLeastAllocated, KubeMostAllocated, ReserveAndPack, Fgd, Atc23BestFit,
                 Atc23DotProduct, GpuClustering, GpuPacking, HeliosConsolidate>;

// A formula takes either a node's totals, and is vectorised, or the whole view of it.
template <class Policy>
concept ScoresDevices = std::invocable<const Policy&, const Request&, const NodeView&>;

// The one function of totals, which every back end loops over.
template <class Policy>
BERTH_HOST_DEVICE Score score_lane(const Policy& policy, const Demand& demand,
                                   const NodeBlock& nodes, std::size_t lane) {
  const NodeState node = nodes.load(lane);
  if constexpr (ScoresDevices<Policy>) {
    return if_it_fits(demand, node, 0);
  } else {
    return if_it_fits(demand, node, policy(demand, node));
  }
}

}  // namespace berth
