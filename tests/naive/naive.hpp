// The model written as plainly as possible, with no caches and no indexes: what the engine is
// tested against, and the baseline of the benchmarks.
#pragma once

#include "tests/support/setup.hpp"

namespace berth::naive {

enum class Accounting : bool {
  off,  // job states, times and placements alone
  on,   // also reasons, the timeline and its sums, which are far slower
};

// For the queue scheduler, with the policies that a run would have. Leaves RunResult::peaks empty.
RunResult simulate(const testing::Setup& setup, Accounting accounting);

}  // namespace berth::naive
