// The latest changes to the nodes of one zone, from which what is derived catches up lazily.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/cluster/layout.hpp"
#include "sim/scoring/score.hpp"

namespace berth {

// A ring of node states. It holds copies, not only slots, so that a run of changes is contiguous
// and is scored like any other nodes, without a gather.
class ChangeLog {
 public:
  // Counts all changes ever made.
  using Position = std::uint64_t;

  // As many entries as a word has bits.
  static constexpr std::size_t kStretch = 64;
  static constexpr std::size_t kStretchBlocks = kStretch / kLanes;

  // Entries that lie side by side: the state of slots[i] is in lane i of the blocks.
  struct Stretch {
    std::span<const Slot> slots;
    std::span<const Fingerprint> fingerprints;
    std::span<const NodeBlock> blocks;
    std::uint64_t
        current;  // bit i: entry i is new to the reader, and its node has not changed since
    Position end;
  };

  // A reader further behind than a fraction of the nodes does better to look at them all.
  explicit ChangeLog(std::size_t nodes)
      : slots_(std::bit_ceil(nodes / 4 + kStretch)),
        fingerprints_(slots_.size()),
        states_(slots_.size() / kLanes),
        current_(slots_.size() / kStretch),
        mask_(slots_.size() - 1) {}

  // `previous` is what this returned for the node's last change, if it has had one.
  Position append(Slot slot, const NodeState& state, Fingerprint fingerprint, Position previous) {
    if (slots_[previous & mask_] == slot)
      current_[(previous & mask_) / kStretch] &= ~bit_of(previous);
    const std::size_t index = end_ & mask_;
    slots_[index] = slot;
    fingerprints_[index] = fingerprint;
    states_[index / kLanes].store(index % kLanes, state);
    current_[index / kStretch] |= bit_of(index);
    return end_++;
  }

  Position end() const { return end_; }
  bool reaches_back_to(Position position) const { return end_ - position <= slots_.size(); }

  // Some of the entries from `position` on, which must be before the end.
  Stretch read(Position position) const {
    const Position end = std::min(end_, (position / kStretch + 1) * kStretch);
    const std::size_t index = position & mask_;
    const std::size_t lane = index % kLanes;
    const std::size_t count = end - position;
    const std::uint64_t current =
        current_[index / kStretch] >> index % kStretch & ~std::uint64_t{0} >> (kStretch - count);
    return {std::span(slots_).subspan(index - lane, lane + count),
            std::span(fingerprints_).subspan(index - lane, lane + count),
            std::span(states_).subspan(index / kLanes, blocks_for(lane + count)), current << lane,
            end};
  }

 private:
  static std::uint64_t bit_of(Position position) { return std::uint64_t{1} << position % kStretch; }

  std::vector<Slot> slots_;
  std::vector<Fingerprint> fingerprints_;
  std::vector<NodeBlock> states_;
  std::vector<std::uint64_t> current_;
  Position mask_;
  Position end_ = 0;
};

// Calls visit(i) for each bit i that is set, lowest first.
void for_each_bit(std::uint64_t bits, const auto& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

}  // namespace berth
