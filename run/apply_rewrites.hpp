// Applies the cures that a scenario asks for.
#pragma once

#include <span>

#include "scenario/scenario.hpp"

namespace berth {

// `cures` must ask for one at least. Throws InputError.
Trace rewritten(const Trace& trace, RewriteSpec rewrites);

// Adds the labels by which the workload's cures steer jobs.
void label_for_rewrites(NodeType& type, const WorkloadSpec& workload);

// All that decides which jobs fit the pool that they are diverted to, as text.
std::string pool_key(const RewriteSpec& rewrites);

// The cure of a list of workloads, from its transformed parts; null if none of them has one.
std::shared_ptr<const RewriteLog> rewrite_log_of_list(const WorkloadSpec& list,
                                                      std::span<const Trace* const> parts);

}  // namespace berth
