#include "experiments/plan/bound/items.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

#include "sim/model/feasibility.hpp"

namespace berth::plan {
namespace {

Size size_of(const Resources& amounts, Amount large_gpus, Amount large_rnics) {
  return {amounts.cpu,  amounts.memory, amounts.disk, amounts.gpu,
          amounts.rdma, large_gpus,     large_rnics};
}

Size instance_size(Resources request) {
  const Amount devices = devices_for(request.gpu);
  request.gpu = gpu_held_for(request.gpu);
  return size_of(request, request.gpu * 2 > kWholeGpu ? devices : 0,
                 request.rdma * 2 > kWholeRnic ? 1 : 0);
}

// However it is cut: each piece has a GPU or a core, and loses less than a unit of the rest to
// rounding.
Size size_after_cutting(Resources total) {
  const Resource measure = total.gpu > 0 ? Resource::gpu : Resource::cpu;
  const Amount pieces = total[measure] / kWholeGpu;
  for (const Resource resource : kResources) {
    if (resource != measure && pieces > 1)
      total[resource] = std::max<Amount>(total[resource] - pieces, 0);
  }
  return size_of(total, 0, 0);
}

bool fits(const Size& size, const Shape& shape, const NodeType& type, const Size& capacity) {
  return std::ranges::equal(size, capacity, std::less_equal()) &&
         (shape.request.gpu == 0 || shape.gpu_memory <= type.gpu_memory.value_or(kUnlimited));
}

}  // namespace

Items::Items(const Workload& workload, std::span<const Pool> pools, bool pooled)
    : workload_(workload) {
  capacities_.reserve(pools.size());
  for (const Pool& pool : pools)
    capacities_.push_back(size_of(pool.type.capacity(), pool.type.gpus, pool.type.rnics));

  const auto item_of = [&](const Shape& shape, bool totals_only) {
    Item item{totals_only ? size_after_cutting(shape.request) : instance_size(shape.request),
              PoolSet(pools.size()), pooled || totals_only};
    if (pooled) item.size = size_of(shape.request, 0, 0);
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      const NodeType& type = pools[pool].type;
      item.pools[pool] =
          pools[pool].max > 0 &&
          (pooled || (!refuses(type, shape, workload) &&
                      (totals_only || fits(item.size, shape, type, capacities_[pool]))));
    }
    return item;
  };
  constexpr auto kUnseen = std::numeric_limits<std::uint32_t>::max();
  positions_.assign(workload.shapes().size() * 2, kUnseen);
  std::map<Item, std::uint32_t> known;
  for (const Job& job : workload.jobs()) {
    for (const Task& task : workload.tasks(job)) {
      std::uint32_t& position = positions_[slot_of(job, task)];
      if (position != kUnseen) continue;
      const auto [found, is_new] =
          known.try_emplace(item_of(workload.shapes()[task.shape], may_be_cut(job)), items_.size());
      if (is_new) items_.push_back(found->first);
      position = found->second;
    }
  }
}

PoolSet Items::pools_for(std::span<const JobId> jobs) const {
  PoolSet pools(pool_count());
  for (const JobId id : jobs) {
    const Job& job = workload_.jobs()[id];
    for (const Task& task : workload_.tasks(job))
      add_to(pools, items_[position_of(job, task)].pools);
  }
  return pools;
}

std::vector<double> Items::most_nodes(std::size_t pool) const {
  std::vector<double> all(items_.size());
  for (std::size_t item = 0; item < items_.size(); ++item) {
    if (!items_[item].pools[pool]) continue;
    all[item] = 1;
    for (std::size_t dimension = 0; dimension < kDimensions; ++dimension) {
      if (const Amount room = capacities_[pool][dimension]; room > 0)
        all[item] =
            std::max(all[item], std::ceil(static_cast<double>(items_[item].size[dimension]) /
                                          static_cast<double>(room)));
    }
  }
  return all;
}

std::vector<double> Items::job_values(std::span<const double> values) const {
  std::vector<double> sums;
  sums.reserve(workload_.jobs().size());
  for (const Job& job : workload_.jobs()) {
    double sum = 0;
    for (const Task& task : workload_.tasks(job))
      sum += values[position_of(job, task)] * task.count;
    sums.push_back(sum);
  }
  return sums;
}

bool is_within(const PoolSet& part, const PoolSet& whole) {
  return std::ranges::equal(part, whole, std::less_equal<bool>());
}

bool overlap(const PoolSet& one, const PoolSet& other) {
  return !std::ranges::equal(one, other, [](bool a, bool b) { return !a || !b; });
}

void add_to(PoolSet& set, const PoolSet& more) {
  for (std::size_t pool = 0; pool < set.size(); ++pool) set[pool] = set[pool] || more[pool];
}

}  // namespace berth::plan
