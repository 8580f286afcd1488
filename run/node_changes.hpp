#pragma once

#include <vector>

#include "run/run.hpp"

namespace berth {

// Those of `cluster.changes` and `cluster.failures`, in order of time. Throws InputError.
std::vector<NodeChange> node_changes_of(const Run& run);

}  // namespace berth
