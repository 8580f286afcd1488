// What a run's scheduler was told of how long jobs would run.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "policies/registry.hpp"

namespace berth {

// What results call it, if a scheduler knew what no real one can.
inline constexpr std::string_view kRealDurations = "real durations";

// Whether estimates can change what it does. A plugin is handed them, so it counts.
bool goes_by_estimates(const SchedulerSpec& spec);

// Passes on what `estimator` says, and notes it in `estimates`, by job.
std::unique_ptr<Estimator> with_record(std::unique_ptr<Estimator> estimator,
                                       std::span<Time> estimates);

// How many jobs' real durations the scheduler was told.
std::int64_t count_foreknown(const SchedulerSpec& spec, const Workload& workload);

}  // namespace berth
