// The GPU as `--backend auto` uses it: only for large batches, and never at the cost of the run.
#pragma once

#include <cstdint>
#include <optional>

#include "cuda/backend.hpp"
#include "cuda/device_scorer.hpp"

namespace berth::cuda {

// In pairs of a shape and a node.
struct Thresholds {
  std::size_t run = 0;    // all shapes by all nodes, to repay the creation of a context
  std::size_t batch = 0;  // to repay a launch and its copies
};

// Assumptions, not measurements: see docs/cuda.md.
Thresholds assumed_thresholds(const PlacementPolicy& policy);

// Opens the device for its first batch. If the device fails, it warns, scores that batch on the
// CPU, and asks for no more.
class AutoScorer final : public BatchScorer {
 public:
  // Keeps references to the policy and the nodes.
  AutoScorer(OpenDevice open, const BuiltInPolicy& policy, const NodeSource& nodes,
             std::size_t break_even, Warn warn);

  std::size_t break_even() const override { return has_failed_ ? SIZE_MAX : break_even_; }

  void score(std::span<const Slot> changed, std::span<const BatchItem> items,
             std::span<Best> best) override;

 private:
  OpenDevice open_;
  const BuiltInPolicy& policy_;
  const NodeSource& nodes_;
  std::size_t break_even_;
  Warn warn_;
  std::optional<DeviceScorer> device_;
  bool has_failed_ = false;
};

}  // namespace berth::cuda
