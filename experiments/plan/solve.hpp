#pragma once

#include "experiments/plan/fleet_evaluator.hpp"

namespace berth::plan {

// Searches until a fleet meets the targets in every case, or none is left to try. `effort` scales
// the trials beyond those that the search's own steps need.
Found solve(const Problem& problem, FleetEvaluator& evaluator, double effort);

}  // namespace berth::plan
