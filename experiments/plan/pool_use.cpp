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

  void note_peaks(Time time) {
    for (const Resource resource : kResources) {
      if (now[resource] <= peak[resource]) continue;
      peak[resource] = now[resource];
      peaked[resource] = time;
    }
  }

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
  const auto apply = [&](const Holding& holding) -> Meter& {
    Resources amount = workload.shapes()[holding.shape].request;
    if (!fleet.pooled) amount.gpu = gpu_held_for(amount.gpu);
    Meter& meter = meters[fleet.pooled ? 0 : fleet.nodes[holding.placement->node].type];
    meter.now += (amount * holding.instances).as<double>();
    return meter;
  };
  const Period& period = run.coverage.totals;
  auto next = holdings.begin();
  for (; next != holdings.end() && next->time <= period.from; ++next) apply(*next);
  for (Meter& meter : meters) meter.note_peaks(period.from);
  for (; next != holdings.end() && next->time < period.to; ++next)
    apply(*next).note_peaks(next->time);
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
