// Counts arrivals for `headroom`, and learns its tables again at ever longer intervals.
#pragma once

#include <span>
#include <vector>

#include "policies/placement/headroom_mix.hpp"

namespace berth {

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
