// One score for each node, under a 16-way tree of maxima: the best is found without a scan.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "sim/scoring/score.hpp"

namespace berth {

class ScoreTree {
 public:
  explicit ScoreTree(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : blocks_(memory) {}

  // Makes room for `blocks` blocks of leaves, at least one. Fill them, then call build().
  std::span<ScoreBlock> reset(std::size_t blocks);
  void build();

  Score operator[](std::size_t leaf) const { return blocks_[leaf / kLanes].lanes[leaf % kLanes]; }
  Score& operator[](std::size_t leaf) { return blocks_[leaf / kLanes].lanes[leaf % kLanes]; }

  // After leaves have been written to. Uses up the list of them.
  void repair(std::span<std::uint32_t> changed);

  Score best_score() const { return best_; }
  std::size_t first_best_leaf() const;

  // Calls visit(leaf, score), in order, for each leaf that scores above `floor`. What it returns
  // is the floor from then on; kMaxScore ends the scan.
  template <class Visit>
  void scan(Score floor, Visit visit) const {
    if (best_ > floor) scan_block(levels_ - 1, 0, floor, visit);
  }

 private:
  static constexpr std::size_t kMaxLevels = 8;

  Score at(std::size_t level, std::size_t index) const {
    return block(level, index / kLanes)[index % kLanes];
  }
  Score& at(std::size_t level, std::size_t index) {
    return blocks_[starts_[level] + index / kLanes].lanes[index % kLanes];
  }
  const Lanes<Score>& block(std::size_t level, std::size_t index) const {
    return blocks_[starts_[level] + index].lanes;
  }

  template <class Visit>
  Score scan_block(std::size_t level, std::size_t index, Score floor, Visit& visit) const {
    const Lanes<Score>& scores = block(level, index);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      if (scores[lane] <= floor) continue;
      const std::size_t child = index * kLanes + lane;
      floor = level == 0 ? visit(child, scores[lane]) : scan_block(level - 1, child, floor, visit);
    }
    return floor;
  }

  std::pmr::vector<ScoreBlock> blocks_;  // level by level, leaves first; the top level is one block
  std::array<std::size_t, kMaxLevels + 1> starts_{};
  std::size_t levels_ = 0;
  Score best_ = kMinScore;
};

}  // namespace berth
