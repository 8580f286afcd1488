// How long jobs hold out for the nodes that a policy prefers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/model/workload.hpp"

namespace berth {

// A waiting job moves on by one stage at each timeout, and accepts more node types at each.
using Stage = std::uint32_t;

struct Patience {
  // By node type: the stage from which an instance accepts it.
  using Plan = std::vector<Stage>;

  Time timeout = 0;  // must be positive
  std::vector<Plan> plans{};
  std::vector<std::uint32_t> plan_of_shape{};

  const Plan& plan(ShapeId shape) const { return plans[plan_of_shape[shape]]; }

  // From this stage on, the shape accepts every node type.
  Stage last_stage(ShapeId shape) const { return std::ranges::max(plan(shape)); }

  Stage stage_count() const {
    Stage last = 0;
    for (const Plan& each : plans) last = std::max(last, std::ranges::max(each));
    return last + 1;
  }
};

}  // namespace berth
