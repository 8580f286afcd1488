// What a run leaves behind.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/period.hpp"
#include "sim/model/reason.hpp"
#include "sim/model/workload.hpp"

namespace berth {

using DeviceSet = std::bitset<kMaxDevicesPerNode>;

// `count` instances of one task, on one node and the same devices. A pooled fleet is node 0.
struct Placement {
  NodeId node = 0;
  std::uint32_t task = 0;  // position among the job's tasks
  std::int32_t count = 1;
  std::optional<std::uint8_t> rnic{};
  DeviceSet gpus{};

  bool operator==(const Placement&) const = default;
};

enum class JobState : std::uint8_t {
  finished,
  running,
  waiting,
  cancelled,
  unschedulable,
  dropped
};

inline constexpr std::array kJobStates{JobState::finished,      JobState::running,
                                       JobState::waiting,       JobState::cancelled,
                                       JobState::unschedulable, JobState::dropped};

constexpr std::string_view name_of(JobState state) {
  constexpr std::array<std::string_view, kJobStates.size()> kNames{
      "finished", "running", "waiting", "cancelled", "unschedulable", "dropped"};
  return kNames[static_cast<std::size_t>(state)];
}

// A batch job that a failure evicts is dropped, if so many attempts in a row have kept no work.
inline constexpr std::uint32_t kMaxFruitlessAttempts = 1000;

struct JobRecord {
  std::optional<Time> start{};      // of its first attempt
  std::optional<Time> end{};        // when it finished or was cancelled
  std::uint32_t first_attempt = 0;  // set when the run ends
  std::uint32_t attempt_count = 0;
  JobState state = JobState::waiting;
  // What it waited on longest, or what made it unschedulable or dropped it.
  std::optional<Reason> blocked_by{};

  bool was_given_up() const {
    return state == JobState::dropped && attempt_count >= kMaxFruitlessAttempts;
  }
  bool operator==(const JobRecord&) const = default;
};

// The cluster after the last round of one instant.
struct Sample {
  Time time = 0;
  std::int64_t running = 0;
  std::int64_t waiting = 0;
  Resources allocated{};    // on the nodes that model the resource
  StrandedGpus stranded{};  // thousandths of a GPU

  Amount total_stranded() const {
    return std::reduce(stranded.values.begin(), stranded.values.end());
  }
  bool operator==(const Sample&) const = default;
};

// Sums of amount x milliseconds, as far as the last event.
struct Integrals {
  PerResource<double> allocated{};  // these two are over Coverage::means
  PerReason<double> stranded{};
  PerReason<PerWaitKind<double>> waiting{};  // of jobs, over Coverage::totals

  bool operator==(const Integrals&) const = default;
};

// Within Coverage::totals.
struct Peaks {
  std::int64_t running = 0;
  std::int64_t waiting = 0;
  std::vector<std::int64_t> running_by_role{};
  Resources allocated{};
  Amount stranded = 0;

  bool operator==(const Peaks&) const = default;
};

enum class EndCause : std::uint8_t { none, finished, failure, preemption, suspension };

// One stay of a job on its nodes.
struct Attempt {
  JobId job = 0;
  EndCause cause = EndCause::none;
  Time start = 0;
  std::optional<Time> end{};  // none if it is still running
  Time work = 0;              // what a batch job did and kept, as run time at speed 1
  Time lost = 0;              // of an evicted batch job's time on its nodes
  std::uint32_t first_placement = 0;
  std::uint32_t placement_count = 0;

  bool was_evicted() const { return cause == EndCause::failure || cause == EndCause::preemption; }
  bool was_stopped() const { return was_evicted() || cause == EndCause::suspension; }
  bool operator==(const Attempt&) const = default;
};

struct RunResult {
  std::vector<JobRecord> jobs{};           // by JobId
  std::vector<Attempt> attempts{};         // by job, and then by time
  std::vector<Placement> placements{};     // in the order in which jobs started
  std::vector<NodeChange> node_changes{};  // those that happened, failures included
  std::vector<Sample> timeline{};  // every instant, or in a long run a selection with the peaks
  Integrals integrals{};
  Peaks peaks{};
  Time end = 0;  // of the last event
  Coverage coverage{};

  // The periods of `coverage`, which end with the run unless they have an end of their own.
  Period closed(Period period) const {
    return {period.from, period.to == kForever ? std::max(end, period.from) : period.to};
  }
  Period averaged() const { return closed(coverage.means).with_length(); }
  Period totalled() const { return closed(coverage.totals); }

  // Whether the job was placed, and placed again after every eviction or suspension.
  bool was_served(JobId job) const {
    const JobRecord& record = jobs[job];
    return record.state == JobState::finished || record.state == JobState::running;
  }

  std::span<const Attempt> attempts_of(JobId job) const {
    return std::span(attempts).subspan(jobs[job].first_attempt, jobs[job].attempt_count);
  }

  std::span<const Placement> placements_of(const Attempt& attempt) const {
    return std::span(placements).subspan(attempt.first_placement, attempt.placement_count);
  }

  // Empty if the job never started.
  std::span<const Placement> last_placements(JobId job) const {
    return jobs[job].attempt_count > 0 ? placements_of(attempts_of(job).back())
                                       : std::span<const Placement>();
  }

  // The start of the job's next attempt, if it had one. `attempt` must be in the table.
  std::optional<Time> restart_after(const Attempt& attempt) const {
    return &attempt != &attempts_of(attempt.job).back() ? std::optional((&attempt + 1)->start)
                                                        : std::nullopt;
  }

  // How long the job queued after an attempt that was stopped.
  Time wait_after(const Attempt& attempt) const {
    const JobRecord& job = jobs[attempt.job];
    const Time stopped = attempt.end.value_or(end);
    const Time gave_up = job.state == JobState::dropped ? stopped : job.end.value_or(end);
    return restart_after(attempt).value_or(gave_up) - stopped;
  }

  // Puts attempts that were added as they began in order, less those of kNoJob.
  void sort_attempts();
};

}  // namespace berth
