// Checked settings as typed values. One that is absent gives nothing, or 0.
#pragma once

#include <algorithm>
#include <cmath>

#include "io/values/quantity.hpp"
#include "scenario/quantity.hpp"
#include "scenario/setting.hpp"
#include "scenario/words.hpp"

namespace berth::values {

inline std::optional<std::int64_t> rounded(std::optional<double> value, double scale = 1) {
  return value ? std::optional(std::llround(*value * scale)) : std::nullopt;
}

inline std::optional<double> number(const Setting& setting) {
  return quantity::number(setting.text);
}
inline std::int64_t whole(const Setting& setting) {
  return quantity::whole_number(setting.text).value_or(0);
}
inline std::optional<Amount> size(const Setting& setting) {
  return rounded(parse_size(setting.text));
}
inline std::optional<Time> time(const Setting& setting) {
  return rounded(quantity::milliseconds(setting.text));
}
inline std::optional<std::string> text(const Setting& setting) {
  return setting ? std::optional(setting.text) : std::nullopt;
}

inline std::vector<std::string> texts(const Setting& list) {
  std::vector<std::string> all(list.children.size());
  std::ranges::transform(list.children, all.begin(), &Setting::text);
  return all;
}

template <class Value, std::size_t Size>
Value meaning(const Setting& setting, const std::array<Word<Value>, Size>& words) {
  const auto found = std::ranges::find(words, setting.text, &Word<Value>::name);
  return found != words.end() ? found->value : Value{};
}

}  // namespace berth::values
