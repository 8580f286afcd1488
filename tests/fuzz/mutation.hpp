#pragma once

#include <array>
#include <random>
#include <string>

namespace berth::testing {

// Replaces a number or a few bytes with something awkward: values at and past the limits, and marks
// that parsers act on.
inline std::string mutated(std::string text, std::mt19937& random) {
  constexpr std::array kAwkward{
      "",           "0",          "-1",       "1e308", "9223372036854775807",
      "1e-300",     "0.001",      "128",      "65536", "99999999",
      "2147483647", "9999999999", "1e11",     "nan",   "\"",
      "\n",         ",",          "\xff\xfe", "\x1b[", "{[",
      "|"};
  const std::size_t at = random() % (text.size() + 1);
  const std::size_t digit = text.find_first_of("0123456789", at);
  const char* replacement = kAwkward[random() % kAwkward.size()];
  if (random() % 3 == 0 || digit == std::string::npos)
    return text.replace(at, random() % 4, replacement);
  return text.replace(digit, text.find_first_not_of("0123456789.", digit) - digit, replacement);
}

}  // namespace berth::testing
