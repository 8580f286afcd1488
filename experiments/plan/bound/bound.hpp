// A cost below which no fleet meets the targets, under any scheduler.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "experiments/plan/allowance.hpp"
#include "experiments/plan/bound/items.hpp"

namespace berth::plan {

// From the weakest to the strongest.
enum class BoundMethod : std::uint8_t { trivial, totals, configuration_lp };

constexpr std::string_view name_of(BoundMethod method) {
  constexpr std::array<std::string_view, 3> kNames{"trivial", "totals", "configuration-lp"};
  return kNames[static_cast<std::size_t>(method)];
}

struct Bound {
  Space space{};                              // with the cuts that the bound follows from
  std::optional<double> cost{};               // none if no fleet within the pools' maxima will do
  BoundMethod method = BoundMethod::trivial;  // the weakest that gives this cost
  Counts counts{};                            // a fleet that the relaxed problem would choose
};

// One workload that the fleet must serve.
struct Obligation {
  const Items& items;
  std::span<const Allowance> allowances;
  const Upsets& upsets;
};

Bound bound_for(std::vector<Pool> pools, std::span<const Obligation> obligations);

}  // namespace berth::plan
