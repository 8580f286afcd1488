#include "base/format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

namespace berth {
namespace {

constexpr const char* kNotFinite = "n/a";
constexpr double kLargestPlain = 1e15;

std::string digits_of(double value, std::chars_format style, int precision) {
  std::array<char, 64> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), value, style, precision).ptr};
}

std::string without_trailing_zeros(std::string number) {
  if (number.find('.') == std::string::npos) return number;
  number.erase(number.find_last_not_of('0') + 1);
  if (number.back() == '.') number.pop_back();
  return number;
}

std::string with_separators(std::string number) {
  const std::size_t first = number.front() == '-' ? 1 : 0;
  for (std::size_t at = std::min(number.find('.'), number.size()); at > first + 3;) {
    at -= 3;
    number.insert(at, 1, ',');
  }
  return number;
}

std::string with_decimals(double value, int decimals) {
  return with_separators(
      without_trailing_zeros(digits_of(value, std::chars_format::fixed, decimals)));
}

std::string to_a_tenth(double value) {
  return std::abs(value) < kLargestPlain ? with_decimals(value, 1) : format_number(value);
}

}  // namespace

std::string format_count(std::int64_t count) { return with_separators(std::to_string(count)); }

std::string format_number(double value, int digits) {
  if (!std::isfinite(value)) return kNotFinite;
  if (value == 0) return "0";
  const int precision = std::clamp(digits, 1, 17) - 1;
  const std::string scientific = digits_of(value, std::chars_format::scientific, precision);
  const std::size_t e = scientific.find('e');
  const int exponent = std::stoi(scientific.substr(e + 1));
  if (exponent < -4 || std::abs(value) >= kLargestPlain) {
    return without_trailing_zeros(scientific.substr(0, e)) + 'e' + std::to_string(exponent);
  }
  return with_decimals(value, std::max(precision - exponent, 0));
}

std::string format_percent(double fraction) {
  const double percent = fraction * 100;
  if (!std::isfinite(percent)) return kNotFinite;
  if (fraction > 0 && fraction < 0.001) return "<0.1%";
  if (fraction > 0.999 && fraction < 1) return ">99.9%";
  return (std::abs(percent) < 0.1 ? format_number(percent, 1) : to_a_tenth(percent)) + '%';
}

std::string format_span(double seconds) {
  struct Unit {
    const char* name;
    double in_the_next;
  };
  if (!std::isfinite(seconds)) return kNotFinite;
  if (std::abs(seconds) < 1) return format_number(seconds) + " s";
  double amount = seconds;
  for (const Unit unit : {Unit{" s", 60}, Unit{" min", 60}, Unit{" h", 24}}) {
    // What would round to "60 s" reads "1 min".
    if (std::abs(amount) < unit.in_the_next - 0.05) return to_a_tenth(amount) + unit.name;
    amount /= unit.in_the_next;
  }
  return to_a_tenth(amount) + " d";
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string_view title_of(Resource resource) {
  return PerResource<std::string_view>{"CPU", "memory", "disk", "GPU", "RDMA"}[resource];
}

std::string_view usual_unit(Resource resource) {
  return PerResource<std::string_view>{"cores", "GiB", "GiB", "GPUs", "% of an RNIC"}[resource];
}

std::string format_amount(Resource resource, Amount amount) {
  constexpr PerResource<std::string_view> kAfter{" core", " GiB of memory", " GiB of disk", " GPU",
                                                 "% of an RNIC"};
  const double value = in_usual_unit(resource, amount);
  const bool is_plural = value != 1 && (resource == Resource::cpu || resource == Resource::gpu);
  return fmt::format("{}{}{}", format_number(value, 4), kAfter[resource], is_plural ? "s" : "");
}

}  // namespace berth
