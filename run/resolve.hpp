// Looks up what a scenario names, once its trace and fleet are known. Both throw InputError.
#pragma once

#include <vector>

#include "run/run.hpp"

namespace berth {

// Adds the rules that name apps, users or teams to the run's own.
void resolve_rules(Run& run);

// Those of `cluster.changes` and `cluster.failures`, in order of time.
std::vector<NodeChange> node_changes_of(const Run& run);

}  // namespace berth
