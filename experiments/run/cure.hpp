// Compares a cured run with the same run without its cures.
#pragma once

#include "experiments/run/run.hpp"

namespace berth {

// For a finished run whose trace has a cure. Takes a second simulation.
CureFigures measure_cure(const Run& run, Backend backend);

}  // namespace berth
