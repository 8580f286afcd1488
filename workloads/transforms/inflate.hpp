// The arrivals of the inflation experiment of "Beware of Fragmentation" (ATC'23).
#pragma once

#include <cstdint>
#include <vector>

#include "sim/model/fleet.hpp"
#include "workloads/trace.hpp"
#include "workloads/transforms/draws.hpp"

namespace berth {

// The trace's jobs in random order, less or plus random ones, until they ask for `percent` of the
// fleet's GPUs. All arrive at time 0 and never leave. Throws InputError.
Trace inflate(const Trace& trace, const Fleet& fleet, double percent, Draws& draws);

// The order in which the paper's simulator breaks ties. Follows inflate(), on the same draws.
std::vector<NodeId> draw_tie_order(const Fleet& fleet, Draws& draws);

}  // namespace berth
