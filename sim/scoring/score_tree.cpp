#include "sim/scoring/score_tree.hpp"

#include <cstring>
#include <utility>

namespace berth {
namespace {

// Four lanes, which every CPU has a register for. Plain loops over a block were compiled to
// branches that cannot be predicted.
using Quad [[gnu::vector_size(16)]] = Score;

Quad larger(Quad a, Quad b) { return a > b ? a : b; }

// The largest of value(scores, lanes) over the block, four at a time.
Score largest_of(const Lanes<Score>& scores, const auto& value) {
  const auto quad = [&](Score first) {
    Quad four;
    std::memcpy(&four, &scores[first], sizeof four);
    return value(four, Quad{0, 1, 2, 3} + first);
  };
  Quad best = larger(larger(quad(0), quad(4)), larger(quad(8), quad(12)));
  best = larger(best, __builtin_shufflevector(best, best, 2, 3, 0, 1));
  return larger(best, __builtin_shufflevector(best, best, 1, 0, 3, 2))[0];
}

Score largest(const Lanes<Score>& scores) {
  return largest_of(scores, [](Quad four, Quad /*lanes*/) { return four; });
}

std::size_t first_lane_with(const Lanes<Score>& scores, Score wanted) {
  constexpr auto kEnd = static_cast<Score>(kLanes);
  return kEnd - largest_of(scores, [&](Quad four, Quad lanes) {
           return (four == wanted) & (kEnd - lanes);
         });
}

}  // namespace

std::span<ScoreBlock> ScoreTree::reset(std::size_t blocks) {
  levels_ = 0;
  for (std::size_t width = blocks;; width = blocks_for(width)) {
    starts_[levels_ + 1] = starts_[levels_] + width;
    ++levels_;
    if (width == 1) break;
  }
  blocks_.resize(starts_[levels_]);
  return std::span(blocks_).first(blocks);
}

void ScoreTree::build() {
  for (std::size_t level = 1; level < levels_; ++level) {
    blocks_[starts_[level + 1] - 1].lanes.fill(kMinScore);
    for (std::size_t child = 0; child < starts_[level] - starts_[level - 1]; ++child) {
      at(level, child) = largest(block(level - 1, child));
    }
  }
  best_ = largest(block(levels_ - 1, 0));
}

// Level by level, so that cache misses overlap, and without a branch on what a change leads to.
void ScoreTree::repair(std::span<std::uint32_t> changed) {
  for (std::size_t level = 1; level < levels_; ++level) {
    std::size_t kept = 0;
    for (const std::uint32_t child : changed) {
      const std::uint32_t parent = child / kLanes;
      const Score best = largest(block(level - 1, parent));
      changed[kept] = parent;
      kept += std::exchange(at(level, parent), best) != best ? 1 : 0;
    }
    changed = changed.first(kept);
  }
  best_ = largest(block(levels_ - 1, 0));
}

std::size_t ScoreTree::first_best_leaf() const {
  std::size_t index = 0;
  for (std::size_t level = levels_; level-- > 0;) {
    index = index * kLanes + first_lane_with(block(level, index), best_);
  }
  return index;
}

}  // namespace berth
