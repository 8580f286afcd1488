// What the targets imply about how long jobs wait. The lower bound and the abandoning of runs both
// rest on it, so it must hold in every run that meets them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "run/run.hpp"
#include "scenario/plan/targets.hpp"

namespace berth {
class State;
}  // namespace berth

namespace berth::plan {

// What the scenario lets happen to a job once it has started, on some fleet.
struct Upsets {
  std::vector<bool> can_stop{};  // by job: it can be evicted or suspended
  bool can_speed_up = false;     // so that a job takes less than its duration

  bool operator==(const Upsets&) const = default;
};

Upsets upsets_of(const Run& run);

// Whether the job counts for the target: it is of the target's group, and arrives in the period.
bool counts_for(const Target& target, const Run& run, JobId job);

// Of the jobs that it covers, at most `misses` wait longer than their patience, in all, or are
// not served.
struct Allowance {
  static constexpr Time kNotCovered = -1;
  static constexpr Time kEndless = 1000 * kMaxInputTime;  // it must start, at any time

  std::vector<Time> patience{};  // by job
  std::int64_t misses = 0;

  bool covers(JobId job) const { return patience[job] != kNotCovered; }

  bool operator==(const Allowance&) const = default;
};

// Those without misses are merged into one, which comes first.
std::vector<Allowance> allowances_of(std::span<const Target> targets, const Run& run,
                                     const Upsets& upsets);

// Every job starts when it arrives.
Allowance no_wait(const Workload& workload);

// Follows a run, and tells when it has broken an allowance. Keeps references to its arguments.
class Watch {
 public:
  // `arrivals` is every job, in order of eligibility.
  Watch(const Workload& workload, std::span<const JobId> arrivals,
        std::span<const Allowance> allowances, const Upsets& upsets);

  // To be called after each instant.
  bool must_fail(const State& state);

  // Once it must.
  std::span<const JobId> late_jobs() const { return tallies_[broken_].late; }

 private:
  struct Tally {
    const Allowance* allowance;
    std::vector<JobId> open{};  // arrived, and not yet known to be in time or late
    std::vector<JobId> late{};
    std::size_t instants = 0;  // since `open` was last looked through
  };

  bool is_late(JobId job, Time patience, const State& state) const;

  std::span<const Job> jobs_;
  const Upsets& upsets_;
  std::span<const JobId> to_arrive_;
  std::vector<Tally> tallies_;
  std::size_t broken_ = 0;
};

}  // namespace berth::plan
