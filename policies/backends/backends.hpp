// The back ends of batch scoring. All give the same bits.
#pragma once

#include <span>

#include "policies/placement/formula.hpp"

namespace berth {

using ScoreFunction = void (*)(const Formula& formula, const Demand& demand,
                               std::span<const NodeBlock> nodes, std::span<ScoreBlock> scores);

ScoreFunction scalar_backend();

// With the best vector instructions that this CPU has.
ScoreFunction simd_backend();

// The loop of both. It is always inlined, and so compiled for the instructions of its caller.
template <std::size_t Index = 0>
[[gnu::always_inline]] inline void score_blocks(const Formula& formula, const Demand& demand,
                                                std::span<const NodeBlock> nodes,
                                                std::span<ScoreBlock> scores) {
  if constexpr (Index < std::variant_size_v<Formula>) {
    if (formula.index() != Index) return score_blocks<Index + 1>(formula, demand, nodes, scores);
    // Copies, so that the compiler knows that writing a score changes neither.
    const auto policy = *std::get_if<Index>(&formula);
    const Demand asked = demand;
    for (std::size_t block = 0; block < nodes.size(); ++block) {
      ScoreBlock result;
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        result.lanes[lane] = score_lane(policy, asked, nodes[block], lane);
      scores[block] = result;
    }
  }
}

}  // namespace berth
