// The scheduler of kind `queue`: it tries the waiting jobs in order, and lets running ones be.
#pragma once

#include "sim/engine/simulation.hpp"

namespace berth {

// The settings give its blocking, quotas and preemption. The title is left to the caller.
SchedulerFactory queue_scheduler(const QueueOrder& order, const SchedulerSettings& settings);

}  // namespace berth
