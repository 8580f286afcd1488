// Merges requests for GPUs into a few kinds, and spreads their demand over the node types.
#include <bit>
#include <numeric>
#include <optional>

#include "policies/placement/headroom_tables.hpp"

namespace berth {
namespace {

// The bits of a float rise by this much when it doubles: a logarithm that is the same everywhere.
constexpr std::uint64_t kOctave = 1U << 23U;

// 0 for one GPU or less, then for up to 2, 4, 8 and so on.
constexpr std::size_t kSizeClasses = std::bit_width(unsigned{kMaxDevicesPerNode});
std::size_t size_class(const Demand& demand) {
  return std::bit_width(static_cast<unsigned>(std::min(gpu_count(demand), kMaxDevicesPerNode) - 1));
}

// Size classes never merge, so a rare large job keeps a kind of its own.
using KindKey = std::array<std::uint64_t, 5>;
static_assert(kSizeClasses <= GpuKinds::kMost);

KindKey key_of(const Demand& demand, std::uint64_t width) {
  const auto band = [&](std::int32_t amount, std::uint64_t widths) {
    const float per_gpu = 1 + static_cast<float>(amount) / static_cast<float>(demand.gpu);
    return (std::bit_cast<std::uint32_t>(per_gpu) - std::bit_cast<std::uint32_t>(1.0F)) /
           (width * widths);
  };
  return {size_class(demand), band(demand.cpu, 1), band(demand.memory, 2), band(demand.disk, 8),
          band(demand.rdma, 1)};
}

// The kind of each request, unless bands of this width give too many.
std::optional<std::vector<std::size_t>> sort_into_bands(std::span<const Arrivals> mix,
                                                        std::uint64_t width) {
  std::vector<KindKey> keys;
  std::vector<std::size_t> kinds;
  kinds.reserve(mix.size());
  for (const Arrivals& arrivals : mix) {
    const KindKey key = key_of(arrivals.demand, width);
    const std::size_t kind = std::ranges::find(keys, key) - keys.begin();
    if (kind == GpuKinds::kMost) return std::nullopt;
    if (kind == keys.size()) keys.push_back(key);
    kinds.push_back(kind);
  }
  return kinds;
}

std::vector<std::size_t> sort_into_kinds(std::span<const Arrivals> mix) {
  for (std::uint64_t width = kOctave / 4;; width += width / 4) {
    if (auto kinds = sort_into_bands(mix, width)) return std::move(*kinds);
  }
}

GpuKinds describe(std::span<const Arrivals> mix, std::span<const std::size_t> kind_of) {
  GpuKinds kinds;
  kinds.gpus.fill(1);
  std::array<PerResource<double>, GpuKinds::kMost> totals{};
  for (std::size_t index = 0; const Arrivals& arrivals : mix) {
    const std::size_t kind = kind_of[index++];
    totals[kind] += arrivals.demand.as<double>() * arrivals.count;
    kinds.gpus[kind] = std::max(kinds.gpus[kind], static_cast<float>(gpu_count(arrivals.demand)));
  }
  for (std::size_t kind = 0; kind < GpuKinds::kMost; ++kind) {
    const PerResource<double>& total = totals[kind];
    // One unit of what a kind does not need supports more GPU than any node has.
    const auto gpu_per = [&](double amount) {
      constexpr double kPlenty = double{kMaxDevicesPerNode} * kWholeDevice;
      return static_cast<float>(amount > 0 ? std::min(total.gpu / amount, kPlenty) : kPlenty);
    };
    kinds.per_gpu[kind] = 1 / kinds.gpus[kind];
    kinds.per_cpu[kind] = gpu_per(total.cpu);
    kinds.per_memory[kind] = gpu_per(total.memory);
    kinds.per_disk[kind] = gpu_per(total.disk);
    kinds.per_rdma[kind] = gpu_per(total.rdma);
  }
  return kinds;
}

// Each request's part of the demand for GPUs. A size class above one GPU weighs `large`, however
// rare or common: a few such jobs starve unless whole nodes are kept, and many need no more.
std::vector<double> parts_of_demand(std::span<const Arrivals> mix, double large) {
  std::array<double, kSizeClasses> by_class{};
  for (const Arrivals& arrivals : mix)
    by_class[size_class(arrivals.demand)] += arrivals.count * arrivals.demand.gpu;
  const double all = std::accumulate(by_class.begin(), by_class.end(), 0.0);
  std::vector<double> parts;
  parts.reserve(mix.size());
  for (const Arrivals& arrivals : mix) {
    const std::size_t size = size_class(arrivals.demand);
    const double demand = arrivals.count * arrivals.demand.gpu;
    parts.push_back(size == 0 ? demand / all : large * demand / by_class[size]);
  }
  const double sum = std::accumulate(parts.begin(), parts.end(), 0.0);
  for (double& part : parts) part /= sum;
  return parts;
}

}  // namespace

GpuDemand learn_gpu_demand(std::span<const Arrivals> mix, std::span<const NodeType> types,
                           std::span<const std::int64_t> nodes,
                           std::span<const Feasibility> feasibility, double large) {
  const std::vector<std::size_t> kind_of = sort_into_kinds(mix);
  GpuDemand learned{describe(mix, kind_of), std::vector<Pressure>(types.size())};

  const std::vector<double> parts = parts_of_demand(mix, large);
  std::vector<Resources> capacities;
  capacities.reserve(types.size());
  std::int64_t all_gpus = 0;
  for (std::size_t type = 0; type < types.size(); ++type) {
    capacities.push_back(types[type].capacity());
    all_gpus += nodes[type] * types[type].gpus;
  }

  std::vector<std::size_t> hosts;
  for (std::size_t index = 0; index < mix.size(); ++index) {
    const Arrivals& arrivals = mix[index];
    hosts.clear();
    std::int64_t host_gpus = 0;
    for (std::size_t type = 0; type < types.size(); ++type) {
      if (feasibility[arrivals.feasibility][type] ||
          !covers(capacities[type], arrivals.demand.as<Amount>()))
        continue;
      hosts.push_back(type);
      host_gpus += nodes[type] * types[type].gpus;
    }
    if (host_gpus == 0) continue;
    const auto pressure = static_cast<float>(parts[index] * static_cast<double>(all_gpus) /
                                             static_cast<double>(host_gpus));
    for (const std::size_t type : hosts) {
      learned.pressures[type].by_kind[kind_of[index]] += pressure;
      learned.pressures[type].total += pressure;
    }
  }
  return learned;
}

}  // namespace berth
