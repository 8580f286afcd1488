// Makes the jobs and the machines that a scenario describes. Both throw InputError.
#pragma once

#include "scenario/scenario.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth {

Trace load_trace(const WorkloadSpec& spec);

// The two halves of load_trace: the trace as it is stored or generated, and then the changes that
// `spec` asks for, if there are any. The source of a list of workloads has no jobs of its own.
Trace load_source(const WorkloadSpec& spec);
std::optional<Trace> transformed(const Trace& source, const WorkloadSpec& spec);

// For a fleet of pools, `format` is empty. The hash is that of the node list and of the
// topology's file, joined by a bar.
NodeFile load_fleet(const ClusterSpec& spec);

// "trace.csv (dlrm)", "a synthetic dlrm trace"
std::string describe_source(const WorkloadSpec& spec, const Trace& trace);

}  // namespace berth
