// Turns jobs that are known only by their totals into instances that can go on real nodes.
#pragma once

#include <optional>

#include "sim/model/fleet.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// A job becomes instances the size of the largest node that admits it, and one for the rest; or of
// one core each, if it has no GPU, RDMA or density cap. Jobs keep their ids. Returns nothing if
// there is nothing to cut, as on a pooled fleet.
std::optional<Workload> cut_to_nodes(const Workload& workload, const Fleet& fleet,
                                     bool marks_remainders = false);

}  // namespace berth
