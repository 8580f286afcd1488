// How far a batch job has come.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/units.hpp"

namespace berth {

// Work is run time at speed 1. A rate is the work done in a unit of time, in millionths.
using Rate = std::int64_t;

inline constexpr Rate kFullRate = 1'000'000;

// It is brought up to date only when the rate changes, so that time passes at no cost.
struct Progress {
  Time work = 0;
  Rate fraction = 0;  // millionths of a millisecond of work, so that no change of rate loses any
  Time overhead = 0;  // run time that does no work, and comes first
  Rate rate = 0;      // 0 while the job waits
  Time since = 0;     // in the future during a start latency

  Progress at(Time now) const {
    if (rate == 0 || now <= since) return *this;
    const Time paid = std::min(overhead, now - since);
    const Wide done = Wide{now - since - paid} * rate + fraction;
    const auto whole = rate == kFullRate ? now - since - paid : clamped(done / kFullRate);
    return {work + whole, static_cast<Rate>(done - Wide{whole} * kFullRate), overhead - paid, rate,
            now};
  }

  // The first whole millisecond at which that much work is done. The rate must be positive.
  Time end(Time duration) const {
    if (rate == kFullRate) return since + overhead + std::max<Time>(duration - work, 0);
    const Wide left = std::max<Wide>(Wide{duration - work} * kFullRate - fraction, 0);
    return since + overhead + clamped((left + rate - 1) / rate);
  }

 private:
  __extension__ using Wide = __int128;

  static Time clamped(Wide time) { return static_cast<Time>(std::min<Wide>(time, kForever)); }
};

}  // namespace berth
