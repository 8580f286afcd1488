// Jobs whose dates name no zone, across a change of the clocks.
#pragma once

#include "io/values/time_zone.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// Moves the job's instants from the clocks of `zone` to UTC. In an hour that the clocks repeat, it
// takes the readings that are in order and agree with the duration, and then the closest together.
void move_to_utc(Job& job, const TimeZone& zone, Time suspended);

// Whether the job ran through a night, and its start and end are just an hour from agreeing with
// its duration. Local time is `offset` ahead of them.
bool shows_clock_change(const Job& job, Time suspended, Time offset);

}  // namespace berth
