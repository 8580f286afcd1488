// Numbers as people and spreadsheets spell them, alone or with their unit.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace berth {

// What the mark means in a number such as 1,234 or 1.234, which does not say so itself.
enum class Mark : std::uint8_t { decimal, grouping, unknown };

struct NumberStyle {
  Mark point = Mark::decimal;
  Mark comma = Mark::unknown;
};

// Nearly every number in a trace is like 12 or 12.0, and these take an inline path.
[[gnu::always_inline]] inline std::optional<std::int64_t> plain_whole_number(
    std::string_view text) {
  constexpr std::size_t kMaxDigits = 15;
  if (text.ends_with(".0")) text.remove_suffix(2);
  if (text.empty() || text.size() > kMaxDigits) return std::nullopt;
  std::int64_t value = 0;
  for (const char byte : text) {
    const std::uint64_t digit = static_cast<unsigned char>(byte) - std::uint64_t{'0'};
    if (digit > 9) return std::nullopt;
    value = value * 10 + static_cast<std::int64_t>(digit);
  }
  return value;
}

// A finite number, with optional sign, exponent and thousands separators.
std::optional<double> parse_number(std::string_view text, NumberStyle style = {});

// Whether `text` is a number whose mark could be a decimal mark or a thousands separator.
bool has_ambiguous_mark(std::string_view text);

inline constexpr double kBytesPerMiB = 0x1p20;

// Each of the rest gives nothing for text that is not such a quantity, or is negative.

// In MiB: "512GiB", "4 Ti", "500GB", in any letter case. Only 0 may go without a unit, and a bare
// G or M is refused, since Slurm takes it as a power of 2 and Kubernetes as one of 10.
std::optional<double> parse_size(std::string_view text, NumberStyle style = {});

// In watts: "350W", "6.5 kW". Only 0 may go without a unit.
std::optional<double> parse_power(std::string_view text, NumberStyle style = {});

inline constexpr double kMaxWatts = 1e12;

// In cores, bytes or devices: "7910m", "16", "1k", "64Gi", "12e6".
std::optional<double> parse_kubernetes_quantity(std::string_view text);

}  // namespace berth
