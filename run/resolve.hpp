// Looks up what a scenario names, once its trace and fleet are known. Both throw InputError.
#pragma once

#include "run/run.hpp"

namespace berth {

// Adds the rules that name apps, users or teams to the run's own.
void resolve_rules(Run& run);

// Gives the run its `cluster.changes` and `cluster.failures`.
void resolve_node_changes(Run& run);

}  // namespace berth
