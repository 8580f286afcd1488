// What evictions and suspensions cost a run, and how many nodes were closed.
#pragma once

#include <cstdint>
#include <span>

#include "analysis/distribution.hpp"
#include "sim/model/fleet.hpp"
#include "sim/model/result.hpp"

namespace berth {

// Of the attempts that were evicted, or of those that were suspended, in the period of the totals.
struct StopFigures {
  std::int64_t total = 0;
  std::int64_t by_failure = 0;
  std::int64_t jobs = 0;
  std::int64_t never_restarted = 0;
  double lost_gpu_hours = 0;    // of batch work that had to be done again
  double queued_gpu_hours = 0;  // asked for by the jobs while they waited
  TimeStats wait{};             // until they started again
  StepCurve so_far{};
};

enum class Stops : std::uint8_t { evictions, suspensions };

StopFigures stop_figures(const Workload& workload, const RunResult& result, Stops stops);

struct ClosedNodes {
  std::int64_t outages = 0;  // one for each node of each
  std::int64_t peak = 0;
  double node_hours = 0;
  StepCurve count{};
};

ClosedNodes closed_nodes(std::span<const NodeChange> changes, std::size_t nodes,
                         const RunResult& result);

}  // namespace berth
