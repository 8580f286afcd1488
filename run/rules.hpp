#pragma once

#include "run/run.hpp"

namespace berth {

// Adds the rules that name apps, users or teams to the run's own, now that its trace and fleet are
// known. Throws InputError.
void resolve_rules(Run& run);

}  // namespace berth
