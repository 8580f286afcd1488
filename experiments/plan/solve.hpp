#pragma once

#include "experiments/plan/examiner.hpp"

namespace berth::plan {

// Searches until a fleet meets the targets in every case, or none is left to try. `effort` scales
// the trials beyond those that the search's own steps need.
Found solve(const Question& question, Examiner& examiner, double effort);

}  // namespace berth::plan
