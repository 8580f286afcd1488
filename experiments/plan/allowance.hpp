// What the targets imply about when jobs start. The lower bound and the abandoning of runs both
// rest on it, so it must hold in every run that meets them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scenario/plan/targets.hpp"

namespace berth::plan {

// Of the jobs that it covers, at most `misses` wait longer than their patience or are not served.
struct Allowance {
  static constexpr Time kNotCovered = -1;
  static constexpr Time kEndless = 1000 * kMaxInputTime;  // it must start, at any time

  std::vector<Time> patience{};  // by job
  std::int64_t misses = 0;

  bool covers(JobId job) const { return patience[job] != kNotCovered; }
  bool is_late(JobId job, const Job& details, const JobRecord& record, Time now) const;

  bool operator==(const Allowance&) const = default;
};

// Those without misses are merged into one, which comes first.
std::vector<Allowance> allowances_of(std::span<const Target> targets, const Trace& trace);

// Every job starts when it arrives.
Allowance no_wait(const Workload& workload);

// Follows a run, and tells when it has broken an allowance. Keeps references to its arguments.
class Watch {
 public:
  // `arrivals` is every job, in order of submission.
  Watch(const Workload& workload, std::span<const JobId> arrivals,
        std::span<const Allowance> allowances);

  // To be called after each instant.
  bool must_fail(Time now, std::span<const JobRecord> so_far);

  // Once it must.
  std::span<const JobId> late_jobs() const { return tallies_[broken_].late; }

 private:
  struct Tally {
    const Allowance* allowance;
    std::vector<JobId> open{};  // arrived, and not yet known to be in time or late
    std::vector<JobId> late{};
    std::size_t instants = 0;  // since `open` was last looked through
  };

  std::span<const Job> jobs_;
  std::span<const JobId> to_arrive_;
  std::vector<Tally> tallies_;
  std::size_t broken_ = 0;
};

}  // namespace berth::plan
