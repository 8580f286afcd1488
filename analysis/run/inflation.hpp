// The curves of the inflation experiment, measured as "Beware of Fragmentation" (ATC'23) does.
#pragma once

#include <optional>
#include <vector>

#include "policies/placement/typical_pods.hpp"
#include "sim/model/result.hpp"

namespace berth {

// Means over the offers at one load, in percent.
struct LoadPoint {
  double allocated = 0;            // of the fleet's GPUs
  double fragmented = 0;           // likewise
  double fragmentation_ratio = 0;  // of the idle GPUs
};

struct InflationCurve {
  std::vector<LoadPoint> by_load{};       // at 0%, 1% and so on of the fleet's GPUs asked for
  std::optional<double> first_failure{};  // the load at the first job that did not start
};

// `offers` is the workload that was run, in the order of its arrivals, up to `load` percent.
InflationCurve inflation_curve(const Workload& offers, const Fleet& fleet, const RunResult& result,
                               const TypicalPods& typical, double load);

}  // namespace berth
