// The parts of `workload` that combine several, or merge an app's instances.
#pragma once

#include <functional>

#include "scenario/scenario.hpp"

namespace berth {

// Binds one workload's keys. `path` is its own key, such as workload.serving.
using BindWorkload = std::function<WorkloadSpec(const Setting& workload, const std::string& path)>;

// `workload` is a map, or a list of them.
WorkloadSpec bind_workloads(const Setting& workload, const BindWorkload& bind_one,
                            Problems& problems);

// It is asked for under `measure`, or by a workload that has the key `disaggregation`.
bool wants_stranded_cpu(const Setting& root);

}  // namespace berth
