// Compares a run with the same run without its request rewrites.
#pragma once

#include "run/run.hpp"

namespace berth {

// Both are finished, and `original` has the jobs of `run` as they were before its rewrites.
RewriteFigures measure_rewrites(const Run& original, const Run& run);

}  // namespace berth
