// One value of the input, read as the type that its reader expects.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "base/text.hpp"
#include "base/units.hpp"
#include "io/files/lines.hpp"
#include "io/values/number.hpp"

namespace berth {

// The unit that a column is written in.
struct Unit {
  std::string_view name;  // plural, as in "a number of cores"
  double scale;           // how many of our integer units one of it is
};

inline constexpr Unit kInCores{"cores", kCore};
inline constexpr Unit kInMilliCores{"milli-cores", 1};
inline constexpr Unit kInGpus{"GPUs", kWholeGpu};
inline constexpr Unit kInBytes{"bytes", 0x1p-20};
inline constexpr Unit kInMiB{"MiB", 1};
inline constexpr Unit kInGiB{"GiB", kGiB};
inline constexpr Unit kInSeconds{"seconds", kSecond};
inline constexpr Unit kInMinutes{"minutes", kMinute};

class ColumnDateOrders;

// A view, valid as long as its row. Every accessor throws an InputError that names the place, the
// column, the value and what was expected. A missing value is an error, except for `text` and the
// accessors named `optional_`.
class Cell {
 public:
  static constexpr std::int64_t kLargestInteger = std::numeric_limits<std::int64_t>::max();

  // For formats that are not tables, `column` is the key or the field's name.
  [[gnu::always_inline]] Cell(std::string_view text, std::string_view column, const Place& place,
                              NumberStyle style = {}, const ColumnDateOrders* date_orders = nullptr)
      : text_(text), column_(column), place_(&place), style_(style), date_orders_(date_orders) {}

  // Empty, or NaN, NA, N/A, #N/A, <NA>, NaT, null, None or \N in any letter case.
  [[gnu::always_inline]] bool missing() const {
    return text_.empty() || (text_.size() <= 4 && text_.back() > '9' && is_null_word(text_));
  }

  std::string_view as_written() const { return text_; }
  [[gnu::always_inline]] std::string_view text() const {
    return missing() ? std::string_view() : text_;
  }
  [[gnu::always_inline]] std::string_view name() const {
    if (missing()) copy().fail("a name");
    return text_;
  }
  NumberStyle number_style() const { return style_; }

  [[gnu::always_inline]] double number() const {
    const std::optional<std::int64_t> whole = plain_whole_number(text_);
    return whole ? static_cast<double>(*whole) : copy().parse_real();
  }
  [[gnu::always_inline]] std::int64_t integer(std::int64_t least = 0,
                                              std::int64_t most = kLargestInteger) const {
    const std::optional<std::int64_t> whole = plain_whole_number(text_);
    return whole && *whole >= least && *whole <= most ? *whole : copy().parse_integer(least, most);
  }

  // To the nearest of our units, but a positive amount never becomes 0.
  [[gnu::always_inline]] Amount amount(const Unit& unit) const {
    return scaled(unit, kMaxInputAmount, 1);
  }
  // A span or an offset, 0 or more.
  [[gnu::always_inline]] Time time(const Unit& unit = kInSeconds) const {
    return scaled(unit, kMaxInputTime, 0);
  }
  // Since 1970; see parse_date. In a table, the cell's column settles the order of day and month.
  Time date() const;

  std::optional<double> optional_number() const {
    return missing() ? std::nullopt : std::optional(number());
  }
  [[gnu::always_inline]] std::optional<std::int64_t> optional_integer(
      std::int64_t least = 0, std::int64_t most = kLargestInteger) const {
    return missing() ? std::nullopt : std::optional(integer(least, most));
  }
  [[gnu::always_inline]] std::optional<Amount> optional_amount(const Unit& unit) const {
    return missing() ? std::nullopt : std::optional(amount(unit));
  }
  [[gnu::always_inline]] std::optional<Time> optional_time(const Unit& unit = kInSeconds) const {
    return missing() ? std::nullopt : std::optional(time(unit));
  }
  std::optional<Time> optional_date() const {
    return missing() ? std::nullopt : std::optional(date());
  }
  // Of usage, so never negative.
  std::optional<double> optional_measurement() const {
    constexpr double kLargest = 1e18;
    const std::optional<double> value = optional_number();
    if (value && (*value < 0 || *value > kLargest)) fail("a measurement from 0 to 1e18");
    return value;
  }

  // A piece of a compound value, such as the 8 of "gpu=8", with the same place and column.
  [[gnu::always_inline]] Cell part(std::string_view text) const {
    return {text, column_, *place_, style_, date_orders_};
  }

  // Throws "file:line: column 'NAME': found 'VALUE', expected EXPECTED".
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  [[gnu::always_inline]] std::int64_t scaled(const Unit& unit, std::int64_t most,
                                             std::int64_t least_positive) const {
    const auto scale = static_cast<std::int64_t>(unit.scale);
    if (scale > 0 && static_cast<double>(scale) == unit.scale) {
      const std::optional<std::int64_t> whole = plain_whole_number(text_);
      if (whole && *whole <= most / scale) return *whole * scale;
    }
    return copy().parse_scaled(unit, most, least_positive);
  }

  // The slow paths are called on a copy, so that on the quick ones the cell can stay in registers.
  [[gnu::always_inline]] Cell copy() const { return part(text_); }

  double parse_real() const;
  std::int64_t parse_integer(std::int64_t least, std::int64_t most) const;
  std::int64_t parse_scaled(const Unit& unit, std::int64_t most, std::int64_t least_positive) const;
  static bool is_null_word(std::string_view text);
  double number_or_nan() const;
  [[noreturn]] void fail_as_number(std::string_view expected) const;

  std::string_view text_;
  std::string_view column_;
  const Place* place_;
  NumberStyle style_;
  const ColumnDateOrders* date_orders_;
};

}  // namespace berth
