#include "cuda/backend.hpp"

#include "cuda/auto_scorer.hpp"
#include "cuda/gpu.hpp"

namespace berth::cuda {

std::optional<std::string> why_unusable() {
  if (auto missing = gpu_facts().what_is_missing()) return missing;
  try {
    open_gpu();
  } catch (const DeviceError& error) {
    return "cannot use the GPU " + gpu_facts().name + ": " + error.what();
  }
  return std::nullopt;
}

void accelerate(PlacementPolicy& policy, Backend backend, std::size_t shapes, const Warn& warn) {
  if (backend != Backend::cuda && backend != Backend::automatic) return;
  auto* const built_in = dynamic_cast<BuiltInPolicy*>(&policy);
  if (built_in == nullptr) {
    if (backend == Backend::cuda) warn("--backend cuda: a plugin's policy is scored on the CPU");
    return;
  }
  built_in->accelerate_with(
      [=](const BuiltInPolicy& scored, const NodeSource& nodes) -> std::unique_ptr<BatchScorer> {
        if (backend == Backend::cuda)
          return std::make_unique<DeviceScorer>(open_gpu(), scored, nodes);
        // The size comes first: even to ask the driver takes time.
        const Thresholds thresholds = assumed_thresholds(scored);
        if (shapes * nodes.size() < thresholds.run || gpu_facts().what_is_missing()) return nullptr;
        return std::make_unique<AutoScorer>(open_gpu, scored, nodes, thresholds.batch, warn);
      });
}

}  // namespace berth::cuda
