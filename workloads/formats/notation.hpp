// How batch schedulers and their operators write things.
#pragma once

#include <cstdint>

#include "base/pieces.hpp"
#include "io/tables/cell.hpp"

namespace berth {

// [D-]HH:MM:SS or MM:SS, with an optional fraction; or seconds. pandas's "2 days 01:00:00" too.
Time clock_span(const Cell& cell);

// In MiB, from 62.50G or 18996kb. Every prefix is a power of 1024, as schedulers mean it.
Amount binary_size(const Cell& cell, Unit bare);

// September 2001. No trace counts that far from a time 0 of its own.
inline constexpr Time kEarliestUnixTime = 1'000'000'000 * kSecond;

// `amount` times `count`. Past kMaxInputAmount, it fails on `cell`.
Amount times(Amount amount, std::int64_t count, const Cell& cell);

inline float mean_cores(Time cpu_time, Time duration) {
  return static_cast<float>(static_cast<double>(cpu_time) / static_cast<double>(duration));
}

inline float in_gib(Amount memory) { return static_cast<float>(memory) / kGiB; }

}  // namespace berth
