// Helpers for input text, and for messages about it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace berth {

// `text` in single quotes, made safe for a terminal and cut short if it is long.
std::string in_quotes(std::string_view text);

// `text` with control characters and bytes that are not UTF-8 written as \xNN.
std::string printable(std::string_view text);

// "; did you mean 'NAME'?" for the nearest of `names`, or nothing if none is near.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> names);

// "'a', 'b' and 3 more"
std::string list_of(std::span<const std::string_view> names, std::size_t most = 12);

// The rest know only ASCII, whatever the locale.
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

constexpr char lower_case(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

constexpr bool is_letter(char byte) { return lower_case(byte) >= 'a' && lower_case(byte) <= 'z'; }
constexpr bool is_letter_or_digit(char byte) { return is_letter(byte) || is_digit(byte); }

inline std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte = lower_case(byte);
  return lower;
}

constexpr bool equal_ignoring_case(std::string_view one, std::string_view other) {
  if (one.size() != other.size()) return false;
  for (std::size_t at = 0; at < one.size(); ++at) {
    if (one[at] != other[at] && lower_case(one[at]) != lower_case(other[at])) return false;
  }
  return true;
}

constexpr std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char byte) {
    return byte <= ' ' && (byte == ' ' || byte == '\t' || byte == '\n');
  };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// "16 GiB" as "16" and "GiB". Either may be empty.
constexpr std::pair<std::string_view, std::string_view> cut_unit(std::string_view text) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  return {text.substr(0, digits), trimmed(text.substr(digits))};
}

}  // namespace berth
