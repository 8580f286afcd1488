// Compares a run with the same run without its request rewrites.
#pragma once

#include "run/run.hpp"

namespace berth {

// For a finished run whose trace has a rewrite log. Takes a second simulation.
RewriteFigures measure_rewrites(const Run& run, Backend backend);

}  // namespace berth
