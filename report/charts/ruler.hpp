// Where values lie along an axis, and which of them get ticks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "report/charts/page.hpp"

namespace berth::report {

// What an axis has to hold.
struct Extent {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double min_positive = std::numeric_limits<double>::infinity();
  bool whole = true;  // counts get no ticks between whole numbers

  void add(double value) {
    min = std::min(min, value);
    max = std::max(max, value);
    if (value > 0) min_positive = std::min(min_positive, value);
    whole = whole && (std::abs(value) > 1e15 ||
                      value == static_cast<double>(static_cast<std::int64_t>(value)));
  }

  // Both ends of an error bar, if there is one.
  void add_interval(double value, double margin) {
    if (!std::isfinite(value + margin)) return;
    add(value - margin);
    add(value + margin);
  }
};

struct Tick {
  double value = 0;
  std::string label{};
  std::string exponent{};  // raised after the label, as in a power of ten
};

inline constexpr double kTickTextSize = 12;
double label_width(const Tick& tick);

enum class Direction : std::uint8_t { across, up };

// How a linear axis chooses its ends. A logarithmic one always takes whole decades.
enum class Ends : std::uint8_t {
  from_zero,  // zero is in view, and the ends are on ticks
  on_ticks,
  on_data,  // a curve over time ends where its data does
};

class Ruler {
 public:
  // `extent` holds at least one value, and no NaN. `length` is in pixels.
  Ruler(const Axis& axis, const Extent& extent, double length, Direction direction, Ends ends);

  // Pixels from the axis's start: finite, in order of value, and outside 0 to length() for a value
  // out of view.
  double offset(double value) const;
  double length() const { return length_; }

  // Far enough apart that their labels do not touch.
  const std::vector<Tick>& ticks() const { return ticks_; }
  const std::vector<double>& minor_ticks() const { return minor_ticks_; }

  // The pixels between a logarithmic axis's "0" mark and its first decade; 0 without that mark.
  double zero_gap() const { return zero_gap_; }

 private:
  void fit_linear(const Axis& axis, const Extent& extent, Ends ends);
  void fit_log(const Axis& axis, const Extent& extent);
  double room_for(const Tick& tick) const;

  Scale scale_;
  double length_;
  Direction direction_;
  double low_ = 0;  // the ends; their logarithms on a logarithmic axis
  double high_ = 1;
  double zero_gap_ = 0;
  std::vector<Tick> ticks_;
  std::vector<double> minor_ticks_;
};

}  // namespace berth::report
