// Policies to which all nodes that fit are alike.
#pragma once

#include "policies/placement/terms.hpp"

namespace berth {

struct Unscored : FormulaDefaults {
  BERTH_HOST_DEVICE Score operator()(const Demand& /*demand*/, const NodeState& /*node*/) const {
    return 0;
  }
};

struct FirstFit : Unscored {
  static constexpr std::string_view kName = "first-fit";
  static constexpr std::string_view kSummary = "the node of lowest index that fits";
  static constexpr Pick kPick = Pick::lowest_index;
};

struct RandomFit : Unscored {
  static constexpr std::string_view kName = "random";
  static constexpr std::string_view kSummary = "any node that fits, drawn uniformly from the seed";
  static constexpr Pick kPick = Pick::at_random;
};

}  // namespace berth
