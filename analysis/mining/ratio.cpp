#include "analysis/mining/ratio.hpp"

#include <array>
#include <charconv>
#include <string_view>

#include "base/text.hpp"

namespace berth::mining {

Ratio::Ratio(double value) {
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

}  // namespace berth::mining
