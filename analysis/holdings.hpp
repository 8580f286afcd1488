// A finished run as a list of the moments at which instances took a node or left it.
#pragma once

#include <span>
#include <vector>

#include "sim/model/result.hpp"

namespace berth {

struct Holding {
  Time time = 0;
  const Placement* placement = nullptr;
  ShapeId shape = 0;
  std::int32_t instances = 0;  // negative when they leave
};

// The time up to which means are taken. A run of one instant gets a length, so that this instant
// stands for it.
inline Time horizon_of(const RunResult& result) { return std::max<Time>(result.end, 1); }

// Of every attempt, in order of time; within an instant, in no particular order. An attempt that
// is still running at the end never leaves. `workload` has the jobs as they were placed.
std::vector<Holding> holdings_of(const Workload& workload, const RunResult& result,
                                 std::span<const JobId> jobs);
std::vector<Holding> holdings_of(const Workload& workload, const RunResult& result);

// By app id. Jobs without an app are in no list.
std::vector<std::vector<JobId>> jobs_by_app(const Workload& workload);

}  // namespace berth
