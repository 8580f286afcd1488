// A request rewrite that cuts GPU requests to what the jobs need.
#pragma once

#include <cstdint>
#include <optional>

#include "workloads/trace.hpp"

namespace berth {

struct RightSizeRule {
  enum class Basis : std::uint8_t { measured, history };
  enum class Kin : std::uint8_t { group, user, app };

  Basis to = Basis::measured;
  double margin = 0.2;                 // of the use, added to it
  Amount step = 50;                    // shares are multiples of it, and never less
  std::optional<Amount> gpu_memory{};  // MiB on a device; without it, memory is not heeded
  bool grow = false;                   // whether a share may also be raised, up to a whole device
  Kin by = Kin::group;                 // whose earlier runs are a job's history
  std::int64_t runs = 10;              // how many of the latest count
};

// An instance gets the larger of its compute and its part of a device's memory, plus the margin,
// rounded up to the step or to whole devices. A job's history is the most that the latest runs of
// its kin used on a device, of those that had ended, by the record, before it was submitted.
// Adds to Trace::rewrite_log. Throws InputError if the trace lacks usage, or the kin for a history.
Trace right_size(const Trace& trace, const RightSizeRule& rule);

}  // namespace berth
