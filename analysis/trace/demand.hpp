// Demand: what jobs ask for from when they are eligible to their end, whether or not they have
// started.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// The most that `jobs` ask for at once, in doubles, since sums of requests can pass 64 bits. A
// batch job whose end is not recorded counts for its duration. Jobs that ask for no time, or for an
// unknown time, are left out.
PerResource<double> peak_demand(const Workload& workload, std::span<const JobId> jobs);

// More than the fleet has, as seen before anything is simulated.
struct Overload {
  // The role, GPU models and labels, as far as the jobs share them; none for all jobs on all nodes.
  std::optional<Shape> selectors;
  Resource resource;
  Amount demand;
  Amount capacity;
  bool is_peak;
};

// Services cannot be put off, so their peak counts. Batch jobs can, so only the mean demand from
// `since` to the last arrival does: above the capacity, the queue grows while they arrive.
// Gives the worst resource for all jobs together, and for each set of nodes to which some are
// bound.
std::vector<Overload> find_overloads(const Workload& workload, const Fleet& fleet, Time since = 0);

}  // namespace berth
