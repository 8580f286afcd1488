#include "scenario/quantity.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"

namespace berth::quantity {
namespace {

struct Suffix {
  std::string_view name;
  double factor;
};

constexpr std::array<Suffix, 7> kTimes{{{"ms", 1},
                                        {"s", kSecond},
                                        {"m", kMinute},
                                        {"min", kMinute},
                                        {"h", kHour},
                                        {"d", kDay},
                                        {"w", 7 * kDay}}};

template <class Number>
std::optional<Number> parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

}  // namespace

std::optional<double> number(std::string_view text) {
  const auto value = parse<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  if (const auto exact = parse<std::int64_t>(text)) return exact;
  const auto value = number(text);
  if (!value || *value != std::floor(*value) || std::abs(*value) > 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

std::optional<double> milliseconds(std::string_view text) {
  if (number(text) == 0) return 0;
  const auto [digits, suffix] = cut_unit(text);
  const auto value = number(digits);
  for (const Suffix& unit : kTimes) {
    if (value && equal_ignoring_case(suffix, unit.name)) return *value * unit.factor;
  }
  return std::nullopt;
}

std::optional<bool> flag(std::string_view text) {
  for (const auto& [yes, no] : {std::pair("true", "false"), {"yes", "no"}, {"on", "off"}}) {
    if (equal_ignoring_case(text, yes)) return true;
    if (equal_ignoring_case(text, no)) return false;
  }
  return std::nullopt;
}

}  // namespace berth::quantity
