// The model written as plainly as possible, with no caches and no indexes: what the engine is
// tested against, and the baseline of the benchmarks.
#pragma once

#include "sim/engine/engine.hpp"

namespace berth::naive {

enum class Accounting : bool {
  off,  // job states, times and placements alone
  on,   // also reasons, the timeline and its sums, which are far slower
};

// Leaves RunResult::peaks empty.
RunResult simulate(const Simulation& simulation, Accounting accounting);

}  // namespace berth::naive
