#include "workloads/formats/pending.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace berth {
namespace {

// What a job must have in common with another to tell of its run time.
struct Likeness {
  bool user;
  bool group;
  bool limit;
};

// The closest first.
constexpr std::array<Likeness, 6> kLikenesses{{{true, true, true},
                                               {true, true, false},
                                               {true, false, true},
                                               {false, false, true},
                                               {true, false, false},
                                               {false, false, false}}};

using Kind = std::tuple<std::size_t, NameId, NameId, std::optional<Time>>;

// Nothing if the job lacks a name that the likeness goes by.
std::optional<Kind> kind_of_job(const Job& job, std::size_t likeness) {
  const auto [user, group, limit] = kLikenesses[likeness];
  if ((user && job.user == kNoName) || (group && job.group == kNoName)) return std::nullopt;
  return Kind{likeness, user ? job.user : kNoName, group ? job.group : kNoName,
              limit ? job.time_limit : std::nullopt};
}

class RunTimes {
 public:
  RunTimes(const Workload& workload, std::span<const PendingJob> pending) {
    for (const PendingJob& one : pending) {
      for (std::size_t likeness = 0; likeness < kLikenesses.size(); ++likeness) {
        if (const auto kind = kind_of_job(workload.jobs()[one.job], likeness)) by_kind_[*kind];
      }
    }
    for (const Job& job : workload.jobs()) note(job);
    for (auto& [kind, times] : by_kind_) std::ranges::sort(times);
    std::ranges::sort(bounds_);
  }

  std::optional<Time> estimate(const Job& job) const {
    for (std::size_t likeness = 0; likeness < kLikenesses.size(); ++likeness) {
      const std::optional<Kind> kind = kind_of_job(job, likeness);
      if (const std::optional<Time> time = kind ? median(by_kind_.at(*kind)) : std::nullopt)
        return std::min(*time, job.time_limit.value_or(*time));
    }
    return job.time_limit ? job.time_limit : median(bounds_);
  }

 private:
  static std::optional<Time> median(const std::vector<Time>& sorted) {
    return sorted.empty() ? std::nullopt : std::optional(sorted[sorted.size() / 2]);
  }

  void note(const Job& job) {
    if (!job.duration || (job.recorded.start && !job.recorded.end)) {
      if (const auto bound = job.duration ? job.duration : job.time_limit)
        bounds_.push_back(*bound);
      return;
    }
    for (std::size_t likeness = 0; likeness < kLikenesses.size(); ++likeness) {
      const std::optional<Kind> kind = kind_of_job(job, likeness);
      const auto found = kind ? by_kind_.find(*kind) : by_kind_.end();
      if (found != by_kind_.end()) found->second.push_back(*job.duration);
    }
  }

  std::map<Kind, std::vector<Time>> by_kind_;  // only the kinds of pending jobs
  std::vector<Time> bounds_;                   // of the jobs that have not ended
};

}  // namespace

Time last_time_of(const Job& job) {
  const Time ran_until = job.recorded.start ? *job.recorded.start + job.duration.value_or(0) : 0;
  return std::max(
      {job.submit, job.recorded.end.value_or(ran_until), job.recorded.start.value_or(0)});
}

// A scheduler takes a moment to release a job whose dependency has ended.
bool is_eligible_only_after(const Job& job, Time last) { return job.eligible() > last + kMinute; }

bool estimate_run_times(Workload& workload, std::span<const PendingJob> pending) {
  if (pending.empty()) return true;
  const RunTimes times(workload, pending);
  for (const auto& [id, turn] : pending) {
    Job& job = workload.edit_job(id);
    const std::optional<Time> estimate = times.estimate(job);
    if (!estimate) return false;
    job.duration = estimate;
    job.duration_is_estimated = true;
    job.held += std::min(turn, kMaxInputTime / (*estimate + 1)) * *estimate;
  }
  return true;
}

}  // namespace berth
