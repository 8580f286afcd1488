// Whether a workload asks for more than a fleet has, before anything is simulated.
#pragma once

#include <optional>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/workload.hpp"

namespace berth {

struct Overload {
  std::optional<NameId> role;  // none for all jobs on all nodes
  Resource resource;
  Amount demand;
  Amount capacity;
  bool is_peak;
};

// Services cannot be put off, so their peak counts. Batch jobs can, so only the mean demand from
// the first submission to the last does: above the capacity, the queue grows while they arrive.
// Gives the worst resource for all jobs together, and for each role that only some nodes accept.
std::vector<Overload> find_overloads(const Workload& workload, const Fleet& fleet);

}  // namespace berth
