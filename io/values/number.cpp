#include "io/values/number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace berth {
namespace {

constexpr std::size_t kGroupSize = 3;

bool all_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

bool is_first_group(std::string_view text) {
  return !text.empty() && text.size() <= kGroupSize && text.front() != '0' && all_digits(text);
}

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

// The digits of a whole number, such as "1,234,567" or "1 234", if its groups are well formed.
std::optional<std::string> ungrouped(std::string_view text) {
  if (all_digits(text)) return std::string(text);
  for (const std::string_view separator : {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
    std::string digits(text.substr(0, text.find(separator)));
    if (!is_first_group(digits)) continue;
    std::string_view rest = text.substr(digits.size());
    while (rest.starts_with(separator) && rest.size() >= separator.size() + kGroupSize) {
      digits += rest.substr(separator.size(), kGroupSize);
      rest.remove_prefix(separator.size() + kGroupSize);
    }
    if (rest.empty() && all_digits(digits)) return digits;
  }
  return std::nullopt;
}

std::optional<double> parse_unsigned(std::string_view text, NumberStyle style) {
  if (text.empty() || text.front() == '-') return std::nullopt;
  std::size_t mark = text.find_last_of(".,");
  if (has_ambiguous_mark(text)) {
    const Mark meaning = text[mark] == '.' ? style.point : style.comma;
    if (meaning == Mark::unknown) return std::nullopt;
    if (meaning == Mark::grouping) mark = std::string_view::npos;
  } else if (const auto plain = parse_plain(text)) {
    return plain;
  } else if (mark != std::string_view::npos && text.find(text[mark]) != mark) {
    mark = std::string_view::npos;  // a decimal mark comes only once
  }
  std::optional<std::string> digits = ungrouped(text.substr(0, mark));
  if (!digits) return std::nullopt;
  if (mark != std::string_view::npos) digits->append(".").append(text.substr(mark + 1));
  return parse_plain(*digits);
}

// The length of the sign that `text` begins with.
std::size_t sign_length(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  if (text.starts_with(kMinusSign)) return kMinusSign.size();
  return text.starts_with('-') || text.starts_with('+') ? 1 : 0;
}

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

bool has_ambiguous_mark(std::string_view text) {
  text.remove_prefix(sign_length(text));
  if (text.size() <= kGroupSize + 1) return false;
  const std::size_t mark = text.size() - kGroupSize - 1;
  return (text[mark] == '.' || text[mark] == ',') && is_first_group(text.substr(0, mark)) &&
         all_digits(text.substr(mark + 1));
}

std::optional<double> parse_number(std::string_view text, NumberStyle style) {
  if (const auto whole = plain_whole_number(text)) return static_cast<double>(*whole);
  if (style.point == Mark::decimal) {
    if (const auto plain = parse_plain(text)) return plain;
  }
  const std::size_t sign = sign_length(text);
  const std::optional<double> size = parse_unsigned(text.substr(sign), style);
  return size && sign > 0 && text.front() != '+' ? -*size : size;
}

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
