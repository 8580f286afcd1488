#include "io/values/quantity.hpp"

#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace berth {
namespace {

constexpr std::string_view kPrefixes = "kmgtpe";

// The number that `text` begins with, and what follows it.
std::pair<std::optional<double>, std::string_view> cut(std::string_view text, NumberStyle style) {
  const auto [digits, unit] = cut_unit(text);
  const std::optional<double> number = parse_number(digits, style);
  return {number >= 0 ? number : std::nullopt, unit};
}

// `number` times `base` for k, times its square for M, and so on.
std::optional<double> multiplied(double number, char prefix, double base) {
  for (const char known : kPrefixes) {
    number *= base;
    if (known == lower_case(prefix))
      return std::isfinite(number) ? std::optional(number) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> parse_size(std::string_view text, NumberStyle style) {
  const auto [number, unit] = cut(text, style);
  if (!number || unit.empty()) return number == 0 ? number : std::nullopt;
  const std::string_view rest = unit.substr(1);
  const bool is_binary = equal_ignoring_case(rest, "i") || equal_ignoring_case(rest, "iB");
  if (!is_binary && !equal_ignoring_case(rest, "B")) return std::nullopt;
  return multiplied(*number / kBytesPerMiB, unit.front(), is_binary ? 1024 : 1000);
}

std::optional<double> parse_power(std::string_view text, NumberStyle style) {
  const auto [number, unit] = cut(text, style);
  if (!number || unit.empty()) return number == 0 ? number : std::nullopt;
  if (equal_ignoring_case(unit, "W")) return number;
  return equal_ignoring_case(unit, "kW") ? multiplied(*number, 'k', 1000) : std::nullopt;
}

std::optional<double> parse_kubernetes_quantity(std::string_view text) {
  const auto [number, unit] = cut(text, {});
  if (!number || unit.empty()) return number;
  for (const auto& [fraction, parts] : {std::pair("m", 1e3), {"u", 1e6}, {"n", 1e9}}) {
    if (unit == fraction) return *number / parts;
  }
  if (unit.size() == 1) return multiplied(*number, unit.front(), 1000);
  return unit.substr(1) == "i" ? multiplied(*number, unit.front(), 1024) : std::nullopt;
}

}  // namespace berth
