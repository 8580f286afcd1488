// Dates in every spelling that has one reading, or one for each order of day, month and year.
#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <variant>

#include "base/units.hpp"

namespace berth {

enum class DateFault : std::uint8_t { malformed, ambiguous };

// A set of the orders in which a date of three numbers may be written: day first (14/03/2024),
// month first (3/14/2024) and, with a year of two digits, year first (24/03/14).
using DateOrders = std::bitset<3>;
inline constexpr DateOrders kAnyDateOrder{0b111};

struct ParsedDate {
  // Milliseconds since 1970, in UTC if the text has a zone and as written if it has none.
  std::variant<Time, DateFault> time;
  // Those in which it is a date. All, if its spelling leaves no choice.
  DateOrders orders = kAnyDateOrder;
  bool depends_on_order = false;
};

// It is ambiguous if the `allowed` orders give several dates.
ParsedDate parse_date_in(DateOrders allowed, std::string_view text);

inline std::variant<Time, DateFault> parse_date(std::string_view text) {
  return parse_date_in(kAnyDateOrder, text).time;
}

// Whether a date has a zone or an offset from UTC.
bool names_zone(std::string_view text);

}  // namespace berth
