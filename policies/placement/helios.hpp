// The placement of the simulator of "Characterization and Prediction of Deep Learning Workloads in
// Large-Scale GPU Datacenters" (SC'21).
#pragma once

#include "policies/placement/terms.hpp"

namespace berth {

struct HeliosConsolidate : FormulaDefaults {
  static constexpr std::string_view kName = "helios-consolidate";
  static constexpr std::string_view kSummary =
      "SC'21: the fewest free GPUs; the rest of a job beyond whole nodes takes the most";
  static constexpr bool kSeesRemainders = true;

  BERTH_HOST_DEVICE Choice operator()(const Request& request, const NodeView& node) const {
    constexpr std::int32_t kLargestNode = kMaxDevicesPerNode * kWholeDevice;
    return {request.is_remainder ? node.free.gpu : kLargestNode - node.free.gpu};
  }
};

}  // namespace berth
