// The keywords that mean the same in every trace.
#pragma once

#include <array>
#include <string_view>

namespace berth::mining {

inline constexpr std::string_view kIdleKeyword = "idle";
inline constexpr std::string_view kFailedKeyword = "failed";
inline constexpr std::string_view kKilledKeyword = "killed";
inline constexpr std::string_view kLongWaitKeyword = "long-wait";

inline constexpr std::array kShortKeywords{kIdleKeyword, kFailedKeyword, kKilledKeyword,
                                           kLongWaitKeyword};

}  // namespace berth::mining
