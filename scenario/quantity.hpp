// Numbers, times and flags as a scenario spells them. Each gives nothing for text that is not one.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace berth::quantity {

// Finite.
std::optional<double> number(std::string_view text);

// 2.0 and 1e3 are whole numbers too.
std::optional<std::int64_t> whole_number(std::string_view text);

// "250ms", "90s", "5min", "2h", "7d", "1w". Only 0 may go without a unit.
std::optional<double> milliseconds(std::string_view text);

std::optional<bool> flag(std::string_view text);

}  // namespace berth::quantity
