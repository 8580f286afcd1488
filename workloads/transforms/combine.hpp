// Several workloads as one trace, so that they share a fleet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/model/fleet.hpp"
#include "workloads/trace.hpp"

namespace berth {

// Stands between a workload's name and one of its own: "serving/app_0".
inline constexpr char kPartSeparator = '/';

// Adds the jobs of `part` after those of `whole`, with their times as they are. `name`, which must
// be new and hold no separator, goes before the names of jobs, apps, users, groups and teams.
// Roles, partitions and QoS levels are shared, and a job without a role gets `name`. A `priority`
// replaces the jobs' own.
void append_part(Trace& whole, const Trace& part, const std::string& name,
                 std::optional<std::int32_t> priority);

std::vector<JobId> jobs_of(const TracePart& part);

// Null unless the trace is combined.
const TracePart* part_of(const Trace& trace, JobId job);

// The name that a user means by `typed`: itself, or else the one workload's that `exists` knows
// under it. Throws an InputError, which begins with "found", if several workloads have one.
std::string full_name(const Trace& trace, const std::string& typed,
                      const std::function<bool(const std::string&)>& exists);

// Replaces each workload's name among the roles that the pool accepts by that workload's roles.
// Throws InputError if this would let in another workload's jobs too.
void accept_workloads(NodeType& pool, const Trace& trace);

}  // namespace berth
