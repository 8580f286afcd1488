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

// Some traces write a time that never came as 0.
inline std::optional<Time> time_unless_0(const Cell& cell) {
  const std::optional<Time> time = cell.optional_time();
  return time == 0 ? std::nullopt : time;
}

// Of either sign; 0 if it is missing.
inline std::int32_t priority_in(const Cell& cell) {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<std::int32_t>(cell.optional_integer(Limits::min(), Limits::max()).value_or(0));
}

// Slurm's priorities are unsigned, and may pass the highest of ours.
inline std::int32_t slurm_priority_in(const Cell& cell) {
  constexpr std::int64_t kHighest = std::numeric_limits<std::int32_t>::max();
  return static_cast<std::int32_t>(std::min(cell.optional_integer().value_or(0), kHighest));
}

// From Philly's list of machines, in which a GPU that is sold as 12GB has 12 GiB.
inline constexpr const char* kPhillyGpuMemory = "single GPU mem";
std::optional<Amount> philly_gpu_memory(const Cell& cell);

inline float mean_cores(Time cpu_time, Time duration) {
  return static_cast<float>(static_cast<double>(cpu_time) / static_cast<double>(duration));
}

inline float in_gib(Amount memory) { return static_cast<float>(memory) / kGiB; }

}  // namespace berth
