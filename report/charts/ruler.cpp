#include "report/charts/ruler.hpp"

#include <charconv>
#include <numbers>
#include <optional>

#include "base/format.hpp"
#include "report/charts/markup.hpp"

namespace berth::report {
namespace {

// Values are held within these sizes, so that spans and ticks stay finite.
constexpr double kHugest = 1e305;
constexpr double kTiniest = 1e-305;
constexpr double kRoundingSlack = 1e-9;

double bounded(double value) { return std::clamp(value, -kHugest, kHugest); }

// The C library's last digit differs between machines, and would move points between columns.
double portable_log10(double value) {
  int exponent = 0;
  const double mantissa = std::frexp(value, &exponent);
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int odd = 31; odd >= 1; odd -= 2) series = series * ratio * ratio + 1.0 / odd;
  return (2 * ratio * series + exponent * std::numbers::ln2) / std::numbers::ln10;
}

double bounded_log10(double value) { return portable_log10(std::clamp(value, kTiniest, kHugest)); }

// The double nearest to digits * 10^exponent.
double decimal(std::int64_t digits, std::int64_t exponent) {
  const std::string text = std::to_string(digits) + 'e' + std::to_string(exponent);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::int64_t round_down(double x) {
  return static_cast<std::int64_t>(std::floor(x + kRoundingSlack));
}
std::int64_t round_up(double x) { return -round_down(-x); }

// A tick at each multiple of digit * 10^exponent from `low` to `high`.
std::vector<Tick> multiples(int digit, std::int64_t exponent, double low, double high) {
  const double step = decimal(digit, exponent);
  std::vector<Tick> ticks;
  for (auto at = round_up(low / step); at <= round_down(high / step); ++at) {
    const double value = decimal(at * digit, exponent);
    ticks.push_back({value, format_number(value, 14)});
  }
  return ticks;
}

// The axis's own upper end, unless it is of no use.
std::optional<double> given_max(const Axis& axis, double above) {
  return axis.max && std::isfinite(*axis.max) && *axis.max > above ? axis.max : std::nullopt;
}

}  // namespace

double label_width(const Tick& tick) {
  return text_width(tick.label, kTickTextSize) + text_width(tick.exponent, kTickTextSize * 0.75);
}

Ruler::Ruler(const Axis& axis, const Extent& extent, double length, Direction direction, Ends ends)
    : scale_(axis.scale), length_(length), direction_(direction) {
  if (scale_ == Scale::log) {
    fit_log(axis, extent);
  } else {
    fit_linear(axis, extent, ends);
  }
}

double Ruler::offset(double value) const {
  constexpr double kFarOutOfView = 100;
  if (scale_ == Scale::log && value <= 0) return 0;
  const double along =
      scale_ == Scale::log ? portable_log10(std::min(value, 10 * kHugest)) : bounded(value);
  const double share = std::clamp((along - low_) / (high_ - low_), -kFarOutOfView, kFarOutOfView);
  return zero_gap_ + share * (length_ - zero_gap_);
}

double Ruler::room_for(const Tick& tick) const {
  return direction_ == Direction::up ? 32 : std::max(label_width(tick) + 16, 40.0);
}

void Ruler::fit_linear(const Axis& axis, const Extent& extent, Ends ends) {
  double low = bounded(extent.min);
  double high = bounded(extent.max);
  const bool too_narrow = high - low <= std::abs(high) * kRoundingSlack;
  if (ends == Ends::from_zero || too_narrow || low < (high - low) / 4) low = std::min(low, 0.0);
  if (ends == Ends::from_zero || too_narrow) high = std::max(high, 0.0);
  const std::optional<double> fixed = given_max(axis, low + std::abs(low) * kRoundingSlack);
  high = bounded(fixed.value_or(high));
  if (high - low < kTiniest) high = low + 1;

  // Tries steps of 1, 2 and 5 times a power of ten, finest first, until the labels have room.
  std::int64_t exponent = round_down(portable_log10(high - low)) - 1;
  if (extent.whole && !fixed) exponent = std::max<std::int64_t>(exponent, 0);
  for (;; ++exponent) {
    for (const int digit : {1, 2, 5}) {
      const double step = decimal(digit, exponent);
      low_ = ends == Ends::on_data ? low : decimal(round_down(low / step) * digit, exponent);
      high_ =
          ends == Ends::on_data || fixed ? high : decimal(round_up(high / step) * digit, exponent);
      const double spacing = step / (high_ - low_) * length_;
      if (spacing < room_for({})) continue;
      ticks_ = multiples(digit, exponent, low_, high_);
      const auto has_room = [&](const Tick& tick) { return room_for(tick) <= spacing; };
      if (step >= high - low || std::ranges::all_of(ticks_, has_room)) return;
    }
  }
}

void Ruler::fit_log(const Axis& axis, const Extent& extent) {
  const bool any_positive = extent.max > 0;
  std::int64_t first = any_positive ? round_down(bounded_log10(extent.min_positive)) : 0;
  if (const std::optional<double> fixed = given_max(axis, 0)) {
    high_ = bounded_log10(*fixed);
    first = std::min(first, round_down(high_) - 1);
  } else {
    const std::int64_t top = any_positive ? round_up(bounded_log10(extent.max)) : 2;
    high_ = static_cast<double>(std::max(top, first + 1));
  }
  low_ = static_cast<double>(first);
  const std::int64_t last = round_down(high_);

  const bool as_powers = first < -3 || last > 5;
  const auto tick_at = [&](std::int64_t exponent) {
    const double value = decimal(1, exponent);
    return as_powers ? Tick{value, "10", std::to_string(exponent)}
                     : Tick{value, format_number(value)};
  };
  const double room = std::max(room_for(tick_at(first)), room_for(tick_at(last)));
  if (extent.min <= 0) {
    zero_gap_ = room;
    ticks_.push_back({0, "0"});
  }
  const double decade = (length_ - zero_gap_) / (high_ - low_);
  const std::int64_t stride = std::max<std::int64_t>(round_up(room / decade), 1);
  for (std::int64_t exponent = first; exponent <= last; exponent += stride) {
    ticks_.push_back(tick_at(exponent));
  }
  for (std::int64_t exponent = first; stride == 1 && exponent <= last; ++exponent) {
    for (int digit = 2; digit <= 9; ++digit) {
      const double value = decimal(digit, exponent);
      if (offset(value) < length_) minor_ticks_.push_back(value);
    }
  }
}

}  // namespace berth::report
