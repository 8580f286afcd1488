// The scenario keys of the cures for wasted GPUs, and their typed values.
#pragma once

#include <string>

#include "scenario/scenario.hpp"
#include "scenario/schema.hpp"

namespace berth {

Key right_size_keys();
Key divert_keys();

// `workload` is one workload's keys, and `path` their place in messages.
RewriteSpec bind_rewrites(const Setting& workload, const std::string& path, Problems& problems);

// Tells each workload's cures what they must know of the fleet.
void fit_rewrites(WorkloadSpec& workload, const ClusterSpec& cluster, Problems& problems);

}  // namespace berth
