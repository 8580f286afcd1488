// The parts of `cluster` that say where nodes stand and what they draw.
#pragma once

#include "scenario/scenario.hpp"

namespace berth {

// Fills in the default of `racks_per_pod`, which only generated racks have.
void complete_topology(Setting& root, Problems& problems);
ClusterSpec::Topology bind_topology(const Setting& topology);

std::optional<Power> bind_power(const Setting& pool, Problems& problems);

}  // namespace berth
