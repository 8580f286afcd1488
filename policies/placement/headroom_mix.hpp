// What `headroom` learns from the requests that have arrived. Every table has a bounded size.
#pragma once

#include <span>
#include <vector>

#include "policies/placement/headroom.hpp"
#include "sim/model/feasibility.hpp"

namespace berth {

// The instances of one shape that have arrived.
struct Arrivals {
  Demand demand{};
  std::uint32_t feasibility = 0;  // position in FeasibilityTable::distinct()
  double count = 0;
};

struct GpuDemand {
  GpuKinds kinds{};
  std::vector<Pressure> pressures{};  // by node type
};

// `mix` holds requests for GPUs. `nodes` is the number of nodes of each type.
GpuDemand learn_gpu_demand(std::span<const Arrivals> mix, std::span<const NodeType> types,
                           std::span<const std::int64_t> nodes,
                           std::span<const Feasibility> feasibility, double large);

// `mix` holds requests for GPUs. The result has an entry for 0 to kWholeDevice free.
std::vector<ShareFill> learn_share_fills(std::span<const Arrivals> mix, double waiting);

// `mix` holds requests for nodes without GPUs, of which `largest` has the most CPU and the most
// memory, or 0 if none models it. The result points into `cells`.
CoreWaste learn_core_waste(std::span<const Arrivals> mix, const Demand& largest, double waiting,
                           std::vector<float>& cells);

}  // namespace berth
