// Turns jobs that are known only by their totals into instances that can go on real nodes.
#pragma once

#include <optional>

#include "sim/model/fleet.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// A job becomes the largest like instances with which it fits the empty fleet, and one for the
// rest; or instances of one core, if it has no GPU and can spread; or else one for each node that
// it needs. One with a node count is split unevenly if it must be. Jobs keep their ids. Returns
// nothing if there is nothing to cut, as on a pooled fleet.
std::optional<Workload> cut_to_nodes(const Workload& workload, const Fleet& fleet,
                                     bool marks_remainders = false);

}  // namespace berth
