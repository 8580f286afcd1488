// How often the jobs that a run put on one GPU would together have needed more than it has.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/model/result.hpp"
#include "workloads/trace.hpp"

namespace berth {

struct Excess {
  double device_hours = 0;
  double share = 0;           // of the device-hours in use that could be judged
  std::int64_t episodes = 0;  // unbroken spans on one device
  std::int64_t jobs = 0;      // that were on a device during one
};

struct Oversubscription {
  double device_hours = 0;  // with any instance on the device
  Excess compute{};
  std::optional<Excess> memory{};  // none if no device has both a known size and a measured job
};

// An instance uses its measured mean compute and its peak memory throughout, spread evenly over its
// devices; where these were not measured, what it asks for. `placed` has the trace's jobs as they
// were placed, and `gpu_memory` stands in where a node gives no size. The fleet must not be pooled.
Oversubscription oversubscription_of(const Trace& trace, const Workload& placed, const Fleet& fleet,
                                     const RunResult& result, std::optional<Amount> gpu_memory);

}  // namespace berth
