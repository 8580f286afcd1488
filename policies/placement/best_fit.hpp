#pragma once

#include "policies/placement/terms.hpp"

namespace berth {

struct BestFit : ResourceMean {
  static constexpr std::string_view kName = "best-fit";
  static constexpr std::string_view kSummary = "the node with the least left free afterwards";
  static constexpr auto kParameters =
      weight_parameters({.cpu = 1, .memory = 1, .disk = 0, .gpu = 4, .rdma = 0});

  using ResourceMean::ResourceMean;

  BERTH_HOST_DEVICE Score operator()(const Demand& demand, const NodeState& node) const {
    return to_score(1 - weights.mean(demand, node, LeftFree()));
  }
};

}  // namespace berth
