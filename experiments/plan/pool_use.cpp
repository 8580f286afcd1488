#include "experiments/plan/pool_use.hpp"

#include <algorithm>
#include <utility>

#include "analysis/run/replay.hpp"

namespace berth::plan {
namespace {

struct Meter {
  PerResource<double> now{};
  PerResource<double> peak{};
  PerResource<Time> peaked{};

  PoolUse use_of(const Resources& capacity) const {
    PoolUse use;
    for (const Resource resource : kResources) {
      if (capacity[resource] == 0 || capacity[resource] == kUnlimited) continue;
      use.peak[resource] = peak[resource] / static_cast<double>(capacity[resource]);
      if (peak[resource] == 0 || (use.fullest && use.peak[resource] <= use.peak[*use.fullest]))
        continue;
      use.fullest = resource;
      use.busiest = peaked[resource];
    }
    return use;
  }
};

}  // namespace

std::vector<PoolUse> use_by_pool(const Run& run) {
  const Fleet& fleet = run.fleet;
  std::vector<Meter> meters(fleet.types.size());
  const Workload& workload = run.placed_workload();
  std::vector<Holding> holdings = holdings_of(workload, run.result);
  // Ends come first at each instant.
  std::ranges::sort(holdings, {},
                    [](const Holding& one) { return std::pair(one.time, one.instances > 0); });
  for (const Holding& holding : holdings) {
    Resources amount = workload.shapes()[holding.shape].request;
    if (!fleet.pooled) amount.gpu = gpu_held_for(amount.gpu);
    Meter& meter = meters[fleet.pooled ? 0 : fleet.nodes[holding.placement->node].type];
    meter.now += (amount * holding.instances).as<double>();
    for (const Resource resource : kResources) {
      if (meter.now[resource] <= meter.peak[resource]) continue;
      meter.peak[resource] = meter.now[resource];
      meter.peaked[resource] = holding.time;
    }
  }
  const std::vector<std::int64_t> counts = fleet.count_by_type();
  std::vector<PoolUse> uses;
  uses.reserve(meters.size());
  for (std::size_t pool = 0; pool < meters.size(); ++pool) {
    uses.push_back(fleet.pooled ? meters.front().use_of(fleet.capacity())
                                : meters[pool].use_of(fleet.types[pool].capacity(counts[pool])));
  }
  return uses;
}

}  // namespace berth::plan
