// Compares a cured run with the same run without its cures.
#pragma once

#include "run/run.hpp"

namespace berth {

// For a finished run whose trace has a cure. Takes a second simulation.
RewriteFigures measure_rewrites(const Run& run, Backend backend);

}  // namespace berth
