// Makes the jobs and the machines that a scenario describes. Both throw InputError.
#pragma once

#include "experiments/scenario/scenario.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth {

Trace load_trace(const WorkloadSpec& spec);

// The two halves of load_trace: the trace as it is stored or generated, and then the changes that
// `spec` asks for, if there are any.
Trace load_source(const WorkloadSpec& spec);
std::optional<Trace> transformed(const Trace& source, const WorkloadSpec& spec);

// For a fleet of pools, all but `fleet` is empty.
NodeFile load_fleet(const ClusterSpec& spec);

}  // namespace berth
