// Counts arrivals for `headroom`, and learns its tables again at ever longer intervals.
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

class Headroom::Tables {
 public:
  explicit Tables(const PolicyInputs& inputs);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  Headroom formula() const { return formula_; }

  // True if the tables have changed.
  bool observe_arrival(std::span<const Task> tasks);

 private:
  // In the order of kParameters.
  struct Settings {
    double stranding, large, reserve, waiting, packing, growth;
  };

  void learn();

  const Fleet& fleet_;
  std::span<const Shape> shapes_;
  Settings settings_;
  FeasibilityTable feasibility_;
  std::vector<std::int64_t> nodes_;  // by type

  std::vector<std::int64_t> instances_;  // by shape
  std::vector<ShapeId> seen_;            // in order of first arrival
  double jobs_ = 0;
  double next_epoch_ = 1;

  GpuDemand gpu_demand_;
  std::vector<ShareFill> fills_;
  std::vector<float> core_waste_;
  Headroom formula_;
};

}  // namespace berth
