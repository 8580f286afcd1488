// How full each pool got in a run.
#pragma once

#include <optional>
#include <vector>

#include "run/run.hpp"

namespace berth::plan {

struct PoolUse {
  // Shares of the pool's capacity; none for what it lacks or leaves out.
  PerResource<std::optional<double>> peak{};

  // The resource with the highest peak, and the first instant of that peak.
  std::optional<Resource> fullest{};
  Time busiest = 0;
};

// By node type. On a pooled fleet, each is that of the whole.
std::vector<PoolUse> use_by_pool(const Run& run);

}  // namespace berth::plan
