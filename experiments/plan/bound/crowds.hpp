// Instances that density caps keep apart. One with a cap of k takes up a k-th of a node for its app
// and role, under either `density_scope`.
#pragma once

#include <utility>
#include <vector>

#include "experiments/plan/bound/items.hpp"

namespace berth::plan {

// The capped instances of one app and role.
struct Crowd {
  PoolSet pools{};                                  // those that could take any of them
  std::vector<std::pair<JobId, double>> members{};  // a task's job, and the nodes that it takes up
  double nodes = 0;                                 // of all members, whenever they run
};

std::vector<Crowd> largest_crowds(const Items& items);

}  // namespace berth::plan
