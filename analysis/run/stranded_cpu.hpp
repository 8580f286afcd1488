// Cores that are idle, yet of no use to any shape in the workload.
#pragma once

#include "analysis/distribution.hpp"
#include "analysis/run/replay.hpp"

namespace berth {

// If no shape that asks for CPU fits an open node, all its idle cores are stranded, and the cause
// is the rule that refuses the shape that comes closest.
struct StrandedCpu {
  double mean = 0;  // cores
  double peak = 0;
  PerReason<double> mean_by_cause{};
  StepCurve curve{};  // milli-cores
};

// A pooled fleet, or a workload that asks for no CPU, strands nothing.
StrandedCpu stranded_cpu_of(const FinishedRun& run);

}  // namespace berth
