// The SIMD back end without Highway: the same loop, compiled for the best target that berth uses.
#include "policies/backends/backends.hpp"

namespace berth {
namespace {

void score(const Formula& formula, const Demand& demand, std::span<const NodeBlock> nodes,
           std::span<ScoreBlock> scores) {
  score_blocks(formula, demand, nodes, scores);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void score_avx2(const Formula& formula, const Demand& demand,
                                        std::span<const NodeBlock> nodes,
                                        std::span<ScoreBlock> scores) {
  score_blocks(formula, demand, nodes, scores);
}
#endif

}  // namespace

ScoreFunction simd_backend() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return score_avx2;
#endif
  return score;
}

}  // namespace berth
