// Fragmentation gradient descent, from "Beware of Fragmentation" (ATC'23).
#pragma once

#include "policies/placement/terms.hpp"
#include "policies/placement/typical_pods.hpp"

namespace berth {

struct Fgd : FormulaDefaults {
  static constexpr std::string_view kName = "fgd";
  static constexpr std::string_view kSummary =
      "ATC'23: where GPU fragmentation grows least; knows the workload's mix beforehand";

  class Tables;

  BERTH_HOST_DEVICE Choice operator()(const Request& request, const NodeView& node) const {
    const GpuTrial now(node.free.cpu, node.gpus);
    const double before = fragmentation(now, node.type);
    const auto points_for = [&](const GpuTrial& after) {
      return points(before - fragmentation(after, node.type));
    };
    const Demand& asked = request.demand;
    if (!request.is_share()) return {points_for(now.less_whole(asked.cpu, request.whole_gpus()))};

    Choice best{-1};
    for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu) {
      bool is_new = node.holds_share(gpu, request);
      for (std::size_t earlier = 0; earlier < gpu && is_new; ++earlier)
        is_new = node.gpus[earlier] != node.gpus[gpu] || !node.holds_share(earlier, request);
      if (!is_new) continue;
      const Score score = points_for(now.less_share(asked.cpu, asked.gpu, node.gpus[gpu]));
      if (score > best.score) best = {score, static_cast<std::int32_t>(gpu)};
    }
    return best;
  }

  // floor(100 / (1 + exp(-gain / 1000))), without the exp() that back ends would disagree on.
  BERTH_HOST_DEVICE Score points(double gain) const {
    std::size_t reached = 0;
    for (std::size_t step = 64; step > 0; step /= 2) {
      if (reached + step <= thresholds.size() && gain >= thresholds[reached + step - 1])
        reached += step;
    }
    return static_cast<Score>(reached);
  }

  void for_each_table(const auto& visit) {
    visit(fragmentation.pods);
    visit(fragmentation.admits);
    visit(thresholds);
  }

  Fragmentation fragmentation{};
  std::span<const double> thresholds{};  // the least gain for 1 to 100 points
};

class Fgd::Tables {
 public:
  explicit Tables(const PolicyInputs& inputs) : pods_(inputs.fleet, inputs.source) {}

  Fgd formula() const;

 private:
  TypicalPods pods_;
};

}  // namespace berth
