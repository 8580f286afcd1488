#pragma once

#include <limits>

#include "sim/scoring/policy.hpp"

namespace berth {

// The total order of waiting jobs.
struct QueueKey {
  QueueRank rank{};
  JobId job = 0;

  bool operator==(const QueueKey&) const = default;

  // Written out, since the compiler's own three-way comparison is too large for it to inline.
  bool operator<(const QueueKey& other) const {
    if (rank.major != other.rank.major) return rank.major < other.rank.major;
    return rank.minor != other.rank.minor ? rank.minor < other.rank.minor : job < other.job;
  }
  bool operator<=(const QueueKey& other) const { return !(other < *this); }
};

// Behind every job.
inline constexpr QueueKey kEndOfQueue{
    {std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::max()}, kNoJob};

}  // namespace berth
