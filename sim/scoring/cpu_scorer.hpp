// Batch scoring on the CPU, scalar or vectorised as the policy was made.
#pragma once

#include <vector>

#include "base/random.hpp"
#include "sim/scoring/batch.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

// A 64-bit hash of the view.
Fingerprint fingerprint_of(const NodeView& node);

class CpuScorer final : public BatchScorer {
 public:
  // Keeps references to both.
  CpuScorer(const PlacementPolicy& policy, const NodeSource& nodes);

  void score(std::span<const Slot> changed, std::span<const BatchItem> items,
             std::span<Best> best) override;

  // For a policy that scores devices, and a node that fits. Many nodes pass through the same
  // states, so answers are remembered by hash. A lookup confuses two cases with a chance of 2^-48.
  Score score_devices(const Request& request, Slot slot, Fingerprint state) {
    const std::uint64_t key =
        state + scramble(std::uint64_t{policy_.epoch()} << 32U | request.shape);
    Remembered& entry = memo_[key % kMemoSize];
    if (entry.key != key) entry = {key, ask_policy(request, slot)};
    return entry.score;
  }

 private:
  static constexpr std::size_t kMemoSize = std::size_t{1} << 16U;

  struct Remembered {
    std::uint64_t key = 0;
    Score score = 0;
  };

  void fill(const BatchItem& item, std::span<ScoreBlock> scores);
  Score ask_policy(const Request& request, Slot slot) const;

  const PlacementPolicy& policy_;
  const NodeSource& nodes_;
  std::vector<Remembered> memo_;
  std::vector<ScoreBlock> scratch_;
};

}  // namespace berth
