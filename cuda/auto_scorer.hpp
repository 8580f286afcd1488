// The GPU as `--backend auto` uses it: only for large batches, and never at the cost of the run.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "cuda/backend.hpp"
#include "cuda/device_scorer.hpp"
#include "sim/scoring/cpu_scorer.hpp"

namespace berth::cuda {

// In pairs of a shape and a node.
struct Thresholds {
  std::size_t run = 0;    // all shapes by all nodes, to repay the creation of a context
  std::size_t batch = 0;  // to repay a launch and its copies
};

// Assumptions, not measurements: see docs/cuda.md.
inline Thresholds assumed_thresholds(const PlacementPolicy& policy) {
  return policy.scores_devices() ? Thresholds{1U << 24U, 1U << 16U}
                                 : Thresholds{1U << 28U, 1U << 20U};
}

// Opens the device for its first batch. If the device fails, it warns, scores that batch on the
// CPU, and asks for no more.
class AutoScorer final : public BatchScorer {
 public:
  // Keeps references to the policy and the nodes.
  AutoScorer(OpenDevice open, const BuiltInPolicy& policy, const NodeSource& nodes,
             std::size_t break_even, Warn warn)
      : open_(std::move(open)),
        policy_(policy),
        nodes_(nodes),
        break_even_(break_even),
        warn_(std::move(warn)) {}

  std::size_t break_even() const override { return has_failed_ ? SIZE_MAX : break_even_; }

  void score(std::span<const Slot> changed, std::span<const BatchItem> items,
             std::span<Best> best) override {
    if (!has_failed_) {
      try {
        if (!device_) device_.emplace(open_(), policy_, nodes_);
        return device_->score(changed, items, best);
      } catch (const DeviceError& error) {
        has_failed_ = true;
        device_.reset();
        warn_(std::string("the GPU failed, so the CPU does the scoring: ") + error.what());
      }
    }
    CpuScorer(policy_, nodes_).score(changed, items, best);
  }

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
