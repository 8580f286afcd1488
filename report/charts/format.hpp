// Numbers for people to read, on pages and in the terminal. No locale changes them, and a value
// that is not finite reads "n/a".
#pragma once

#include <cstdint>
#include <string>

namespace berth::report {

// "23,871"
std::string format_count(std::int64_t count);

// "0.0123", "12.3", "12,346", "1.23e18": `digits` significant digits (1 to 17) without trailing
// zeros. Digits before the point are all kept, below 1e15.
std::string format_number(double value, int digits = 3);

// "65.2%" for 0.652. Only 0 and 1 read "0%" and "100%"; near them come "<0.1%" and ">99.9%".
std::string format_percent(double fraction);

// "0 s", "0.25 s", "59 s", "12.5 min", "3.2 h", "2.1 d"
std::string format_span(double seconds);

}  // namespace berth::report
