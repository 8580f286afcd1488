#include "experiments/plan/pool_use.hpp"

#include <algorithm>
#include <tuple>

#include "sim/cluster/job_classes.hpp"

namespace berth::plan {
namespace {

struct Change {
  Time time;
  bool begins;
  std::uint32_t pool;
  Resources amount;
};

// Ends come first at each instant, and attempts of no length are left out.
std::vector<Change> changes_of(const Run& run) {
  const Workload& workload = run.placed_workload();
  std::vector<Change> changes;
  for (JobId job = 0; job < run.result.jobs.size(); ++job) {
    for (const Attempt& attempt : run.result.attempts_of(job)) {
      if (attempt.end == attempt.start) continue;
      for (const Placement& placement : run.result.placements_of(attempt)) {
        const Shape& shape =
            workload.shapes()[workload.tasks(workload.jobs()[job])[placement.task].shape];
        Resources amount = shape.request;
        if (!run.fleet.pooled) amount.gpu = demand_of(shape).gpu;
        const std::uint32_t pool = run.fleet.pooled ? 0 : run.fleet.nodes[placement.node].type;
        changes.push_back({attempt.start, true, pool, amount * placement.count});
        if (attempt.end) changes.push_back({*attempt.end, false, pool, amount * -placement.count});
      }
    }
  }
  std::ranges::sort(changes, {},
                    [](const Change& change) { return std::tie(change.time, change.begins); });
  return changes;
}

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
  for (const auto& [time, begins, pool, amount] : changes_of(run)) {
    Meter& meter = meters[pool];
    meter.now += amount.as<double>();
    for (const Resource resource : kResources) {
      if (meter.now[resource] <= meter.peak[resource]) continue;
      meter.peak[resource] = meter.now[resource];
      meter.peaked[resource] = time;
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
