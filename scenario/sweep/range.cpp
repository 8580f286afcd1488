#include "scenario/sweep/range.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/values/number.hpp"
#include "scenario/quantity.hpp"

namespace berth::sweep {
namespace {

constexpr std::size_t kDecimals = 12;
constexpr Decimal kOne = 1'000'000'000'000;
constexpr double kLargest = 1e24;  // leaves room in 128 bits
constexpr std::array<std::string_view, 3> kKeys{"from", "to", "step"};

std::optional<Decimal> decimal(std::string_view text) {
  const auto value = quantity::number(text);
  if (!value || std::abs(*value) > kLargest) return std::nullopt;
  std::array<char, 400> plain{};
  if (text.find_first_of("eE") != std::string_view::npos) {
    text = {plain.data(),
            std::to_chars(plain.begin(), plain.end(), *value, std::chars_format::fixed).ptr};
  }
  const std::size_t point = std::min(text.find('.'), text.size());
  std::string fraction(text.substr(std::min(point + 1, text.size())));
  if (fraction.find_first_not_of('0', kDecimals) != std::string::npos) return std::nullopt;
  fraction.resize(kDecimals, '0');
  Decimal result = 0;
  for (const char digit : std::string(text.substr(0, point)) + fraction) {
    if (is_digit(digit)) result = result * 10 + (digit - '0');
  }
  return *value < 0 ? -result : result;
}

enum class Dimension : std::uint8_t { none, size, time };

struct Measure {
  Decimal number = 0;
  std::string unit{};
  Dimension dimension = Dimension::none;
  double factor = 1;  // of its unit, in bytes or milliseconds
};

std::optional<Measure> measure(std::string_view text) {
  const auto [digits, unit] = cut_unit(text);
  const auto number = decimal(digits);
  if (!number) return std::nullopt;
  if (unit.empty()) return Measure{*number};
  const std::string one = fmt::format("1{}", unit);
  if (const auto time = quantity::milliseconds(one))
    return Measure{*number, std::string(unit), Dimension::time, *time};
  if (const auto size = parse_size(one))
    return Measure{*number, std::string(unit), Dimension::size, std::round(*size * kBytesPerMiB)};
  return std::nullopt;
}

// Brings all to the smallest of their units. False if they have no such unit in common.
bool share_unit(std::vector<Measure>& all) {
  Measure smallest;
  for (const Measure& one : all) {
    if (!one.unit.empty() && (smallest.unit.empty() || one.factor < smallest.factor))
      smallest = one;
  }
  for (Measure& one : all) {
    const double ratio = one.factor / smallest.factor;
    if (one.number != 0) {
      if (one.dimension != smallest.dimension || ratio != std::floor(ratio) ||
          std::abs(static_cast<double>(one.number)) * ratio > kLargest * static_cast<double>(kOne))
        return false;
      one.number *= static_cast<Decimal>(ratio);
    }
    one.unit = smallest.unit;
  }
  return true;
}

void check_keys(const Setting& map, const std::string& path, Problems& problems) {
  for (const Setting& member : map.children) {
    if (std::ranges::find(kKeys, member.key) == kKeys.end()) {
      problems.add(member.origin, join_keys(path, member.key),
                   "unknown key; a range has from, to and step" + did_you_mean(member.key, kKeys));
    } else if (map.find(member.key) != &member) {
      problems.add(member.origin, join_keys(path, member.key), "repeated key");
    }
  }
}

}  // namespace

std::string Range::operator[](std::size_t position) const {
  const Decimal value = from + step * static_cast<Decimal>(position);
  const Decimal size = value < 0 ? -value : value;
  std::string text = fmt::format("{}{}.{:012}", value < 0 ? "-" : "", size / kOne,
                                 static_cast<std::int64_t>(size % kOne));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + unit;
}

bool looks_like_range(const Setting& map) {
  return std::ranges::any_of(kKeys, [&](std::string_view key) { return map.find(key) != nullptr; });
}

std::optional<Range> read_range(const Setting& map, const std::string& path, Problems& problems) {
  const std::size_t known_problems = problems.size();
  check_keys(map, path, problems);
  std::vector<Measure> parts;
  for (const std::string_view key : kKeys) {
    const Setting* member = map.find(key);
    if (member == nullptr && key == "step") continue;
    if (member == nullptr) {
      problems.add(map.origin, join_keys(path, key), "missing; a range needs from and to");
    } else if (const auto part = measure(member->text)) {
      parts.push_back(*part);
    } else {
      problems.add(member->origin, join_keys(path, key),
                   fmt::format("found {}, expected a number, a size or a time of up to {} decimals",
                               *member ? in_quotes(member->text) : "nothing", kDecimals));
    }
  }
  if (problems.size() > known_problems) return std::nullopt;

  const auto refuse = [&](std::string_view expected) {
    const std::string step = map["step"] ? in_quotes(map["step"].text) : "1";
    problems.add(
        map.origin, path,
        fmt::format("found a range from {} to {} in steps of {}, expected {}",
                    in_quotes(map["from"].text), in_quotes(map["to"].text), step, expected));
    return std::nullopt;
  };
  if (!share_unit(parts)) return refuse("all in one unit, or in multiples of one");
  const Decimal step = parts.size() > 2 ? parts[2].number : kOne;
  const Decimal length = parts[1].number - parts[0].number;
  if (step == 0 || (length != 0 && (length < 0) != (step < 0)))
    return refuse("a step that leads from the one to the other");
  return Range{parts[0].number, step, length / step + 1, parts[0].unit};
}

}  // namespace berth::sweep
