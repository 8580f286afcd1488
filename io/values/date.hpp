// Dates in every spelling that has one reading.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "base/units.hpp"

namespace berth {

enum class DateFault : std::uint8_t { malformed, ambiguous };

// Milliseconds since 1970, in UTC if `text` has a zone and as written if it has none.
std::variant<Time, DateFault> parse_date(std::string_view text);

// Whether a date has a zone or an offset from UTC.
bool names_zone(std::string_view text);

}  // namespace berth
