#pragma once

#include "policies/placement/terms.hpp"

namespace berth {

// The alignment heuristic of the Tetris scheduler: the largest product wins.
struct DotProduct : ResourceMean {
  static constexpr std::string_view kName = "dot-product";
  static constexpr std::string_view kSummary =
      "the node whose free resources line up best with the request";
  static constexpr auto kParameters =
      weight_parameters({.cpu = 1, .memory = 1, .disk = 1, .gpu = 1, .rdma = 1});

  using ResourceMean::ResourceMean;

  BERTH_HOST_DEVICE Score operator()(const Demand& demand, const NodeState& node) const {
    const auto product = [](std::int32_t free, std::int32_t asked, float per_unit) {
      return share(free, per_unit) * share(asked, per_unit);
    };
    return to_score(weights.mean(demand, node, product));
  }
};

}  // namespace berth
