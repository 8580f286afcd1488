#include "cuda/auto_scorer.hpp"

#include <utility>

#include "sim/scoring/cpu_scorer.hpp"

namespace berth::cuda {

Thresholds assumed_thresholds(const PlacementPolicy& policy) {
  if (policy.scores_devices())
    return {.run = std::size_t{1} << 24U, .batch = std::size_t{1} << 16U};
  return {.run = std::size_t{1} << 28U, .batch = std::size_t{1} << 20U};
}

AutoScorer::AutoScorer(OpenDevice open, const BuiltInPolicy& policy, const NodeSource& nodes,
                       std::size_t break_even, Warn warn)
    : open_(std::move(open)),
      policy_(policy),
      nodes_(nodes),
      break_even_(break_even),
      warn_(std::move(warn)) {}

void AutoScorer::score(std::span<const Slot> changed, std::span<const BatchItem> items,
                       std::span<Best> best) {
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

}  // namespace berth::cuda
