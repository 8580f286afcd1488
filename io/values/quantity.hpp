// Numbers that carry their unit. Each gives nothing for text that is not one, or is negative.
#pragma once

#include <optional>
#include <string_view>

#include "io/values/number.hpp"

namespace berth {

inline constexpr double kBytesPerMiB = 0x1p20;

// In MiB: "512GiB", "4 Ti", "500GB", in any letter case. Only 0 may go without a unit, and a bare
// G or M is refused, since Slurm takes it as a power of 2 and Kubernetes as one of 10.
std::optional<double> parse_size(std::string_view text, NumberStyle style = {});

// In watts: "350W", "6.5 kW". Only 0 may go without a unit.
std::optional<double> parse_power(std::string_view text, NumberStyle style = {});

inline constexpr double kMaxWatts = 1e12;

// In cores, bytes or devices: "7910m", "16", "1k", "64Gi", "12e6".
std::optional<double> parse_kubernetes_quantity(std::string_view text);

}  // namespace berth
