// The four baselines of "Beware of Fragmentation" (ATC'23), with the arithmetic of its simulator.
#pragma once

#include <cmath>

#include "policies/placement/terms.hpp"

namespace berth {

// Scores are points from 0 to 100, measured against the paper's largest node. A node that is larger
// still gets fewer than 0, so the points are shifted to keep their order.
struct Atc23Baseline : FormulaDefaults {
  static constexpr Score kShift = 10'000;
  static constexpr double kCpu = 128'000;
  static constexpr std::int32_t kGpu = 8000;

  static double value_of(Score score) { return score - kShift; }

  BERTH_HOST_DEVICE static Score shifted(double points) {
    const double at_least = points > -kShift ? points : -kShift;
    return static_cast<Score>(std::floor(at_least < kShift ? at_least : kShift)) + kShift;
  }

  // Nothing, if CPU is not modelled.
  BERTH_HOST_DEVICE static double cpu_share(std::int32_t amount, const NodeState& node) {
    return (node.per_unit.cpu > 0 ? amount : 0) / kCpu;
  }
  BERTH_HOST_DEVICE static double gpu_share(std::int32_t amount) {
    return static_cast<double>(amount) / kGpu;
  }
};

struct Atc23BestFit : Atc23Baseline {
  static constexpr std::string_view kName = "atc23-best-fit";
  static constexpr std::string_view kSummary = "ATC'23: the least CPU and GPU left free";

  BERTH_HOST_DEVICE Score operator()(const Demand& demand, const NodeState& node) const {
    const double left = cpu_share(node.free.cpu - demand.cpu, node) * 0.5 +
                        gpu_share(node.free.gpu - demand.gpu) * 0.5;
    return shifted((1 - left) * 100);
  }
};

struct Atc23DotProduct : Atc23Baseline {
  static constexpr std::string_view kName = "atc23-dot-product";
  static constexpr std::string_view kSummary =
      "ATC'23: the smallest product of what is free and what is asked";

  BERTH_HOST_DEVICE Score operator()(const Demand& demand, const NodeState& node) const {
    const double product = cpu_share(node.free.cpu, node) * cpu_share(demand.cpu, node) +
                           gpu_share(node.free.gpu) * gpu_share(demand.gpu);
    return shifted(100 * (1 - product / 2));
  }
};

struct GpuClustering : Atc23Baseline {
  static constexpr std::string_view kName = "gpu-clustering";
  static constexpr std::string_view kSummary = "ATC'23: beside instances that ask for as many GPUs";

  BERTH_HOST_DEVICE Choice operator()(const Request& request, const NodeView& node) const {
    if (request.demand.gpu == 0) return {kShift};
    bool has_like = false;
    bool has_unlike = false;
    for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu) {
      const bool is_used = node.gpus[gpu] < kWholeDevice;
      const bool is_like = node.held_whole[gpu] == request.whole_gpus();
      has_like |= is_used && is_like;
      has_unlike |= is_used && !is_like;
    }
    const Score base = (has_like ? 50 : 0) + (has_unlike ? 0 : 25);
    return {kShift + base + 25 * (kGpu - node.free.gpu) / kGpu};
  }
};

struct GpuPacking : Atc23Baseline {
  static constexpr std::string_view kName = "gpu-packing";
  static constexpr std::string_view kSummary =
      "ATC'23: a GPU that is in use, else a node that is, else an idle node";

  BERTH_HOST_DEVICE Choice operator()(const Request& request, const NodeView& node) const {
    if (request.demand.gpu == 0) return {kShift};
    const auto gpus = static_cast<Score>(node.gpus.size());
    if (node.free.gpu == node.capacity.gpu) return {kShift + std::max(33 - gpus, gpus)};
    if (!request.is_share()) return {kShift + std::max(50 - request.whole_gpus(), 33)};
    const std::int32_t tightest = node.tightest_gpu(request);
    return {kShift + (tightest == kWholeDevice ? 49 : 100 - tightest / 100)};
  }
};

}  // namespace berth
