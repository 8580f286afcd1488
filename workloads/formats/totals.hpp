// What the readers of batch jobs have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/tables/table.hpp"
#include "workloads/formats/format.hpp"

namespace berth::totals {

// Whether a job with this status had yet to end.
AtTraceEnd state_of(std::string_view status);

// As TraceBuilder::add_batch_job, for a job of which only the total request is known.
std::optional<JobId> add_job(TraceBuilder& trace, Job&& job, const Resources& total,
                             const Place& place, AtTraceEnd state = AtTraceEnd::over);

// For a job whose request is not in the trace. A replay leaves it out, and an analysis keeps it as
// asking for nothing.
std::optional<JobId> add_job_without_request(const Reading& reading, TraceBuilder& trace, Job&& job,
                                             const Place& place, AtTraceEnd state);

}  // namespace berth::totals
