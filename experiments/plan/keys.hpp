#pragma once

#include "scenario/schema.hpp"

namespace berth::plan {

// The keys of `plan:`. Those under `targets` are known only from a run's summary.
Key plan_keys(const Registry& policies);

}  // namespace berth::plan
