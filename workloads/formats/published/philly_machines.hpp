// What Philly's job reader and its fleet reader both take from the list of machines.
#pragma once

#include <optional>
#include <string_view>

#include "io/tables/cell.hpp"

namespace berth {

inline constexpr std::string_view kPhillyGpuMemory = "single GPU mem";

// A GPU that is sold as 12GB has 12 GiB.
inline std::optional<Amount> philly_gpu_memory(const Cell& cell) {
  if (cell.missing()) return std::nullopt;
  const auto [number, unit] = cut_unit(cell.text());
  if (number.empty() || !equal_ignoring_case(unit, "GB")) cell.fail("a size such as 12GB");
  return cell.part(number).amount(kInGiB);
}

}  // namespace berth
