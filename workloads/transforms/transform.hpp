// What-if changes to a trace: a part of it, or more load.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "workloads/trace.hpp"

namespace berth {

// Copies may not take a trace past this many jobs.
inline constexpr std::int64_t kMaxTransformedJobs = 50'000'000;

// Inclusive.
struct Bounds {
  std::optional<double> min{}, max{};

  bool operator==(const Bounds&) const = default;
};

// A job must pass every part. An empty list allows all.
struct JobFilter {
  std::vector<std::string> apps{}, roles{}, users{}, groups{}, teams{}, partitions{}, qos{};
  std::vector<std::string> statuses{};  // in any letter case
  Bounds gpus{}, cpu{}, instances{};    // the job's totals, in GPUs, cores and instances
  std::optional<Time> min_duration{}, max_duration{};  // or a service's lifetime
  std::optional<Time> first_date{}, end_date{};  // submitted in [first, end), by Trace::origin

  bool operator==(const JobFilter&) const = default;
};

// Applied in this order. A job arrives when it becomes eligible.
struct Transforms {
  // A batch job runs from its first recorded start to its last end, with the gaps between attempts.
  bool duration_from_span = false;
  // Keeps the jobs that arrive in [from, to), and moves `from` to time 0. Jobs that the record
  // shows alive at `from` become preexisting.
  std::optional<Time> from{}, to{};
  JobFilter filter{};
  std::optional<std::int64_t> limit{};  // the first so many by arrival
  double sample = 1;  // each job's chance to stay; a larger sample contains a smaller
  double speed = 1;   // divides submission times and holds, and keeps durations and lifetimes
  // Replaces the submission times and holds: so many jobs, in their order, at the start of each
  // minute.
  std::optional<std::int64_t> jobs_per_minute{};
  double copies = 1;        // 1 or more: 1.3 adds a copy of a seeded 30% of the jobs
  bool gpu_sharing = true;  // if not, each GPU share is rounded up to a whole GPU

  bool operator==(const Transforms&) const = default;
};

bool is_identity(const Transforms& transforms);

// Removed jobs are counted in the audit. Throws InputError if a value is out of range, if the
// filter has a name that the trace lacks, or if no job is left.
Trace transform(const Trace& trace, const Transforms& transforms, std::uint64_t seed);

}  // namespace berth
