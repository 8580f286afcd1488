#pragma once

#include <array>
#include <string_view>

#include "policies/registry.hpp"

namespace berth {

inline constexpr std::array<std::string_view, 4> kBackendNames{"auto", "scalar", "simd", "cuda"};

// The value of --backend. Throws InputError, also for a back end that cannot work here.
Backend backend_named(std::string_view name);

}  // namespace berth
