// Applies the cures that a scenario asks for.
#pragma once

#include <span>

#include "experiments/scenario/scenario.hpp"

namespace berth {

// `cures` must ask for one at least. Throws InputError.
Trace cured(const Trace& trace, CureSpec cures);

// The cure of a list of workloads, from its transformed parts; null if none of them has one.
std::shared_ptr<const Cure> cure_of_list(const WorkloadSpec& list,
                                         std::span<const Trace* const> parts);

}  // namespace berth
