#include "io/tables/cell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/tables/date_orders.hpp"
#include "io/values/date.hpp"

namespace berth {

bool Cell::is_null_word(std::string_view text) {
  const char first = lower_case(text.front());
  if (first != 'n' && first != '#' && first != '<' && first != '\\') return false;
  constexpr std::array<std::string_view, 9> kWords{"nan", "na",   "n/a",  "#n/a", "<na>",
                                                   "nat", "null", "none", "\\n"};
  return std::ranges::any_of(
      kWords, [&](std::string_view word) { return equal_ignoring_case(text, word); });
}

double Cell::number_or_nan() const { return parse_number(text_, style_).value_or(std::nan("")); }

double Cell::parse_real() const {
  const double value = number_or_nan();
  if (std::isnan(value)) fail_as_number("a number");
  return value;
}

std::int64_t Cell::parse_integer(std::int64_t least, std::int64_t most) const {
  constexpr double kLargestExact = 0x1p53;
  std::int64_t value = 0;
  const char* last = std::to_address(text_.end());
  const auto [end, error] = std::from_chars(std::to_address(text_.begin()), last, value);
  bool whole = error == std::errc() && end == last;
  if (!whole) {
    const double real = number_or_nan();
    value = std::abs(real) < kLargestExact ? static_cast<std::int64_t>(real) : 0;
    whole = static_cast<double>(value) == real;
  }
  if (whole && value >= least && value <= most) return value;
  fail_as_number(most == kLargestInteger
                     ? fmt::format("a whole number, {} or more", least)
                     : fmt::format("a whole number from {} to {}", least, most));
}

std::int64_t Cell::parse_scaled(const Unit& unit, std::int64_t most,
                                std::int64_t least_positive) const {
  const double value = number_or_nan() * unit.scale;
  if (value == 0) return 0;
  if (!(value > 0)) fail_as_number(fmt::format("a number of {}, 0 or more", unit.name));
  if (value > static_cast<double>(most)) {
    fail(fmt::format("a number of {}, at most {:.0f}", unit.name,
                     std::floor(static_cast<double>(most) / unit.scale)));
  }
  return std::max<std::int64_t>(std::llround(value), least_positive);
}

Time Cell::date() const {
  auto [parsed, orders, depends_on_order] = parse_date_in(kAnyDateOrder, text_);
  if (depends_on_order && date_orders_ != nullptr)
    parsed = parse_date_in(date_orders_->of(column_), text_).time;
  if (const Time* time = std::get_if<Time>(&parsed)) {
    if (*time < -kDay || *time > kMaxInputTime) fail("a date from 1970 to 2286");
    return *time;
  }
  if (std::get<DateFault>(parsed) == DateFault::malformed)
    fail("a date such as 2024-01-31 09:05:00");
  fail(fmt::format("a date whose day, month and year cannot be mistaken{}; write it as YYYY-MM-DD",
                   depends_on_order && date_orders_ != nullptr
                       ? ", since no other date in the table shows which of them comes first"
                       : ""));
}

void Cell::fail(std::string_view expected) const {
  place_->fail(fmt::format("column {}: found {}, expected {}", in_quotes(column_),
                           text_.empty() ? "nothing" : in_quotes(text_), expected));
}

void Cell::fail_as_number(std::string_view expected) const {
  if (!has_ambiguous_mark(text_) || parse_number(text_, style_)) fail(expected);
  fail(
      fmt::format("{}; its mark could be a decimal mark or a thousands separator, so save the file "
                  "with decimal points and no separators",
                  expected));
}

}  // namespace berth
