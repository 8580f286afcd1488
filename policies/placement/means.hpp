// The policies that score a node by a weighted mean over its resources.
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

struct Spread : ResourceMean {
  static constexpr std::string_view kName = "spread";
  static constexpr std::string_view kSummary = "the node with the least in use afterwards";
  static constexpr auto kParameters =
      weight_parameters({.cpu = 1, .memory = 1, .disk = 0, .gpu = 1, .rdma = 0});

  using ResourceMean::ResourceMean;

  BERTH_HOST_DEVICE Score operator()(const Demand& demand, const NodeState& node) const {
    // Nothing is in use of a resource that the node lacks.
    const auto used = [](std::int32_t free, std::int32_t asked, float per_unit) {
      return (per_unit > 0 ? 1.0F : 0.0F) - share(free - asked, per_unit);
    };
    return to_score(1 - weights.mean(demand, node, used));
  }
};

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
