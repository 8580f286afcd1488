// Compiled, never run: every built-in score formula must stay valid device code.
#include "policies/formula.hpp"

namespace berth {

template <class Policy>
__global__ void score_nodes(Policy policy, Demand demand, const NodeBlock* nodes,
                            ScoreBlock* scores) {
  scores[blockIdx.x].lanes[threadIdx.x] =
      score_lane(policy, demand, nodes[blockIdx.x], threadIdx.x);
}

template <class Policy>
__global__ void look_inside(Policy policy, Request request, const NodeView* nodes,
                            Choice* choices) {
  if constexpr (LooksInside<Policy>) choices[threadIdx.x] = policy(request, nodes[threadIdx.x]);
}

void instantiate_every_kernel(const Formula& formula, const Demand& demand, const NodeBlock* nodes,
                              ScoreBlock* scores) {
  std::visit(
      [&](const auto& policy) {
        score_nodes<<<1, kLanes>>>(policy, demand, nodes, scores);
        look_inside<<<1, 1>>>(policy, {}, nullptr, nullptr);
      },
      formula);
}

}  // namespace berth
