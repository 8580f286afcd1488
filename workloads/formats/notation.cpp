#include "workloads/formats/notation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace berth {
namespace {

// The days, if any, and the rest.
std::pair<std::string_view, std::string_view> cut_days(std::string_view text) {
  if (const std::size_t word = text.find(" day"); word != std::string_view::npos)
    return {text.substr(0, word), cut_at(text.substr(word + 1), ' ').second};
  if (text.find('-') != std::string_view::npos) return cut_at(text, '-');
  return {"0", text};
}

}  // namespace

Time clock_span(const Cell& cell) {
  const std::string_view text = cell.as_written();
  if (text.find(':') == std::string_view::npos) return cell.time();
  const auto fail = [&] { cell.fail("a span of time such as 01:30:00 or 2-12:00:00"); };
  const auto number = [&](std::string_view part, double bound) {
    const auto value = parse_number(part, {Mark::decimal, Mark::decimal});
    if (!value || !is_digit(part.front()) || *value >= bound) fail();
    return value.value_or(0);
  };
  constexpr double kAnyCount = 1e10;
  const auto [days, clock] = cut_days(text);
  const auto colons = std::ranges::count(clock, ':');
  if (colons != 2 && (colons != 1 || clock != text)) fail();
  const auto [first, later] = cut_at(clock, ':');
  const auto [second, third] = cut_at(later, ':');
  double seconds = number(first, kAnyCount) * 60 + number(second, 60);
  if (colons == 2) seconds = seconds * 60 + number(third, 60);
  const double span = number(days, kAnyCount) * kDay + seconds * kSecond;
  if (span > static_cast<double>(kMaxInputTime))
    cell.fail(fmt::format("a span of at most {} s", kMaxInputTime / kSecond));
  return std::llround(span);
}

Amount binary_size(const Cell& cell, Unit bare) {
  auto [number, suffix] = cut_unit(cell.as_written());
  if (suffix.empty()) return cell.amount(bare);
  const std::size_t power = std::string_view("bkmgtp").find(lower_case(suffix.front()));
  const bool is_known = suffix.size() == 1 || equal_ignoring_case(suffix.substr(1), "b");
  if (number.empty() || power == std::string_view::npos || !is_known)
    cell.fail("a size such as 512M or 16gb");
  return cell.part(number).amount({suffix, std::ldexp(1.0, 10 * static_cast<int>(power) - 20)});
}

Amount times(Amount amount, std::int64_t count, const Cell& cell) {
  if (count > 0 && amount > kMaxInputAmount / count)
    cell.fail(fmt::format("a request that, taken {} times, stays within the limit", count));
  return amount * count;
}

std::optional<Amount> philly_gpu_memory(const Cell& cell) {
  if (cell.missing()) return std::nullopt;
  const auto [number, unit] = cut_unit(cell.text());
  if (number.empty() || !equal_ignoring_case(unit, "GB")) cell.fail("a size such as 12GB");
  return cell.part(number).amount(kInGiB);
}

}  // namespace berth
