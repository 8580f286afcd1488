// How much of a gap, on a GPU or on a node without GPUs, the mix is expected to leave unused.
#include <functional>
#include <map>
#include <numeric>

#include "policies/placement/headroom_tables.hpp"

namespace berth {
namespace {

constexpr std::size_t kMaxSizes = 32;
constexpr std::int32_t kMaxCpuSteps = 64;
constexpr std::int32_t kMaxMemorySteps = 128;

// In steps of a table.
struct Size {
  std::int32_t row = 0;
  std::int32_t column = 0;

  auto operator<=>(const Size&) const = default;
};

// An arrival that fits a gap, with the waste of the gap that it would leave.
struct Offer {
  float chance = 0;
  float waste = 0;
};

// A gap takes the arrivals that leave it better off than waiting on, pays `waiting` for every
// other, and may give up at the cost of all that it holds. Each round drops offers, so there are
// few.
float least_waste(std::span<const Offer> offers, float all, float waiting) {
  for (float waste = all;;) {
    float chance = 0;
    float left = 0;
    for (const Offer& offer : offers) {
      const float taken = offer.waste < waste + waiting ? offer.chance : 0;
      chance += taken;
      left += taken * offer.waste;
    }
    if (chance == 0) return waste;
    const float better = (left + waiting * (1 - chance)) / chance;
    if (better >= waste) return waste;
    waste = better;
  }
}

// The commonest sizes, each with its part of `arrivals`.
std::vector<std::pair<float, Size>> commonest(const std::map<Size, double>& counts,
                                              double arrivals) {
  std::vector<std::pair<float, Size>> sizes;
  sizes.reserve(counts.size());
  for (const auto& [size, count] : counts)
    sizes.emplace_back(static_cast<float>(count / arrivals), size);
  std::ranges::sort(sizes, std::greater());
  sizes.resize(std::min(sizes.size(), kMaxSizes));
  return sizes;
}

// The waste of every gap below `end`, row by row. A row that stays unused costs `per_row`; columns
// only limit what fits. Every size takes at least one row.
std::vector<float> waste_table(std::span<const std::pair<float, Size>> sizes, Size end,
                               float per_row, double waiting) {
  std::vector<float> waste(static_cast<std::size_t>(end.row) * end.column);
  std::array<Offer, kMaxSizes> offers;
  for (std::int32_t row = 1; row < end.row; ++row) {
    for (std::int32_t column = 0; column < end.column; ++column) {
      std::size_t count = 0;
      for (const auto& [chance, size] : sizes) {
        if (size.row <= row && size.column <= column)
          offers[count++] = {chance, waste[(row - size.row) * end.column + column - size.column]};
      }
      waste[row * end.column + column] =
          least_waste(std::span(offers).first(count), static_cast<float>(row) * per_row,
                      static_cast<float>(waiting));
    }
  }
  return waste;
}

// What divides every request, or else the least `unit` times a power of 2 that keeps the table
// small. Round requests then still add up exactly.
std::int32_t step_for(std::int32_t capacity, std::int32_t most_steps, std::int32_t unit,
                      std::int32_t divisor) {
  while (capacity / unit > most_steps) unit *= 2;
  return std::max(unit, divisor);
}

}  // namespace

std::vector<ShareFill> learn_share_fills(std::span<const Arrivals> mix, double waiting) {
  std::map<Size, double> counts;
  std::vector<PerResource<double>> demand_by_share(kWholeDevice);
  double arrived = 0;
  for (const auto& [demand, feasibility, count] : mix) {
    arrived += count;
    if (demand.gpu >= kWholeDevice) continue;
    counts[{demand.gpu, 0}] += count;
    demand_by_share[demand.gpu] += demand.as<double>() * count;
  }
  std::vector<ShareFill> fills(kWholeDevice + 1);
  if (counts.empty()) return fills;

  const auto waste = waste_table(commonest(counts, arrived), {kWholeDevice, 1}, 1, waiting);
  PerResource<double> fitting;
  for (std::int32_t free = 1; free < kWholeDevice; ++free) {
    fitting += demand_by_share[free];
    if (fitting.gpu == 0) continue;
    const float gpu = static_cast<float>(free) - waste[free];
    fills[free] = {gpu, gpu * static_cast<float>(fitting.cpu / fitting.gpu),
                   gpu * static_cast<float>(fitting.memory / fitting.gpu)};
  }
  return fills;
}

CoreWaste learn_core_waste(std::span<const Arrivals> mix, const Demand& largest, double waiting,
                           std::vector<float>& cells) {
  Demand divisor;
  for (const Arrivals& arrivals : mix) {
    divisor.cpu = std::gcd(divisor.cpu, arrivals.demand.cpu);
    divisor.memory = std::gcd(divisor.memory, arrivals.demand.memory);
  }
  if (divisor.cpu == 0 || largest.cpu == 0) {
    cells = {0};
    return {cells};
  }
  const std::int32_t cpu_step = step_for(largest.cpu, kMaxCpuSteps, kCore / 8, divisor.cpu);
  const std::int32_t memory_step = step_for(largest.memory, kMaxMemorySteps, 1, divisor.memory);
  const Size end{largest.cpu / cpu_step + 1,
                 divisor.memory > 0 ? largest.memory / memory_step + 1 : 1};

  std::map<Size, double> counts;
  double arrived = 0;
  for (const auto& [demand, feasibility, count] : mix) {
    if (demand.cpu == 0) continue;
    // Requests below one step count as a bundle that makes up a step.
    const double bundle = std::max(1.0, static_cast<double>(cpu_step) / demand.cpu);
    const auto steps = [&](std::int32_t amount, std::int32_t step, std::int32_t most) {
      return static_cast<std::int32_t>(std::min<double>(bundle * amount / step + 0.5, most));
    };
    counts[{steps(demand.cpu, cpu_step, end.row),
            steps(demand.memory, memory_step, end.column - 1)}] += count;
    arrived += count;
  }
  const float per_row = 1000 * static_cast<float>(cpu_step) / static_cast<float>(largest.cpu);
  cells = waste_table(commonest(counts, arrived), end, per_row, waiting);
  return {cells, cpu_step, memory_step, end.row, end.column};
}

}  // namespace berth
