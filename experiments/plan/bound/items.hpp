// A workload's instances as the items of a packing problem. All that it leaves out, such as
// locality and quotas, can only make the real problem harder.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "experiments/plan/space.hpp"
#include "sim/model/workload.hpp"

namespace berth::plan {

// The five resources; and then the GPUs and the RNICs of which more than half is taken, since no
// two such shares fit one device.
inline constexpr std::size_t kDimensions = kResources.size() + 2;
using Size = std::array<Amount, kDimensions>;

struct Item {
  Size size{};
  PoolSet pools{};        // those that could take it
  bool is_fluid = false;  // it can spread over nodes: a job's totals, or any on a pooled fleet

  auto operator<=>(const Item&) const = default;
};

// Keeps a reference to the workload.
class Items {
 public:
  Items(const Workload& workload, std::span<const Pool> pools, bool pooled);

  const Workload& workload() const { return workload_; }
  std::span<const Item> all() const { return items_; }
  std::size_t pool_count() const { return capacities_.size(); }

  // Of one node; kUnlimited for what is not modelled.
  const Size& capacity(std::size_t pool) const { return capacities_[pool]; }

  std::uint32_t position_of(const Job& job, const Task& task) const {
    return positions_[slot_of(job, task)];
  }

  // Those that could take an instance of any of the jobs.
  PoolSet pools_for(std::span<const JobId> jobs) const;

  // By item: the most nodes of `pool` that one instance could take up.
  std::vector<double> most_nodes(std::size_t pool) const;

  // By job: the sum over its instances of a value that is given by item.
  std::vector<double> job_values(std::span<const double> values) const;

 private:
  // Only among unlike nodes is a job's even split ever changed.
  bool may_be_cut(const Job& job) const {
    return job.totals_only || (job.split_is_assumed && pool_count() > 1);
  }
  std::size_t slot_of(const Job& job, const Task& task) const {
    return std::size_t{task.shape} * 2 + (may_be_cut(job) ? 1 : 0);
  }

  const Workload& workload_;
  std::vector<Size> capacities_;
  std::vector<Item> items_;
  std::vector<std::uint32_t> positions_;
};

bool is_within(const PoolSet& part, const PoolSet& whole);
bool overlap(const PoolSet& one, const PoolSet& other);
void add_to(PoolSet& set, const PoolSet& more);

}  // namespace berth::plan
