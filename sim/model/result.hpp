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

struct JobRecord {
  std::optional<Time> start{};        // of its first attempt
  std::optional<Time> end{};          // when it finished or was cancelled
  std::uint32_t first_placement = 0;  // of its last attempt, unless that was evicted
  std::uint32_t placement_count = 0;
  JobState state = JobState::waiting;
  // What it waited on longest, or what made it unschedulable or dropped it.
  std::optional<Reason> blocked_by{};

  bool operator==(const JobRecord&) const = default;
};

// The cluster after the last round of one instant.
struct Sample {
  Time time = 0;
  std::int64_t running = 0;
  std::int64_t waiting = 0;
  Resources allocated{};         // on the nodes that model the resource
  PerReason<Amount> stranded{};  // thousandths of a GPU

  Amount total_stranded() const {
    return std::reduce(stranded.values.begin(), stranded.values.end());
  }
  bool operator==(const Sample&) const = default;
};

// Sums over time, from 0 to the last event, of amount x milliseconds.
struct Integrals {
  PerResource<double> allocated{};
  PerReason<double> stranded{};
  PerReason<PerWaitKind<double>> waiting{};  // of jobs

  bool operator==(const Integrals&) const = default;
};

struct Peaks {
  std::int64_t running = 0;
  std::int64_t waiting = 0;
  std::vector<std::int64_t> running_by_role{};
  Resources allocated{};
  Amount stranded = 0;

  bool operator==(const Peaks&) const = default;
};

enum class EvictionCause : std::uint8_t { failure, preemption };

// An attempt that was cut short.
struct Eviction {
  JobId job = 0;
  EvictionCause cause = EvictionCause::failure;
  Time start = 0;
  Time end = 0;
  Time lost = 0;                  // of a batch job's time on its nodes; it must be spent again
  std::optional<Time> restart{};  // of the next attempt, if there was one
  std::uint32_t first_placement = 0;
  std::uint32_t placement_count = 0;

  bool operator==(const Eviction&) const = default;
};

// One stay of a job on its nodes.
struct Attempt {
  Time start = 0;
  std::optional<Time> end{};  // none if it is still running
  std::span<const Placement> placements{};
};

struct RunResult {
  std::vector<JobRecord> jobs{};        // by JobId
  std::vector<Placement> placements{};  // in the order in which jobs started
  std::vector<Sample> timeline{};  // every instant, or in a long run a selection with the peaks
  Integrals integrals{};
  Peaks peaks{};
  Time end = 0;                       // of the last event
  std::vector<Eviction> evictions{};  // by job, and then by time
  bool is_abandoned = false;          // and so of no further use

  std::span<const Placement> placements_of(const JobRecord& job) const {
    return std::span(placements).subspan(job.first_placement, job.placement_count);
  }

  std::span<const Eviction> evictions_of(JobId job) const {
    return std::ranges::equal_range(evictions, job, {}, &Eviction::job);
  }

  std::int64_t attempts_of(JobId job) const {
    return std::ssize(evictions_of(job)) + (jobs[job].placement_count > 0 ? 1 : 0);
  }

  // Calls visit(attempt) for each of the job's attempts, in order.
  void for_each_attempt(JobId job, const auto& visit) const {
    std::optional<Time> start = jobs[job].start;
    for (const Eviction& cut : evictions_of(job)) {
      visit(Attempt{cut.start, cut.end,
                    std::span(placements).subspan(cut.first_placement, cut.placement_count)});
      start = cut.restart;
    }
    if (start) visit(Attempt{*start, jobs[job].end, placements_of(jobs[job])});
  }
};

}  // namespace berth
