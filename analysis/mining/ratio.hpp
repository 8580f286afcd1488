// Thresholds as fractions. In floating point, 7% of 100 jobs is more than 7.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "base/text.hpp"

namespace berth::mining {

class Ratio {
 public:
  // The shortest decimal that reads back as `value`, to 18 places. `value` is from 0 to 1e9.
  explicit Ratio(double value) {
    constexpr std::uint64_t kFinest = 1'000'000'000'000'000'000;
    std::array<char, 400> text{};  // the least double has 324 places
    const char* end =
        std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed).ptr;
    bool is_fraction = false;
    for (const char digit : std::string_view(text.data(), end)) {
      is_fraction |= digit == '.';
      if (!is_digit(digit) || below_ == kFinest) continue;
      above_ = above_ * 10 + static_cast<std::uint64_t>(digit - '0');
      if (is_fraction) below_ *= 10;
    }
  }

  // Whether part / whole is at least this ratio.
  bool reached_by(std::uint64_t part, std::uint64_t whole) const {
    return Wide{part} * below_ >= Wide{whole} * above_;
  }
  // Whether part / whole is more than this ratio.
  bool passed_by(std::uint64_t part, std::uint64_t whole) const {
    return Wide{part} * below_ > Wide{whole} * above_;
  }

  // The least part of `whole` that reaches this ratio.
  std::uint64_t of(std::uint64_t whole) const {
    return static_cast<std::uint64_t>((Wide{whole} * above_ + below_ - 1) / below_);
  }

 private:
  __extension__ using Wide = unsigned __int128;

  std::uint64_t above_ = 0;
  std::uint64_t below_ = 1;
};

}  // namespace berth::mining
