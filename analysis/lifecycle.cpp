#include "analysis/lifecycle.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace berth {

Lifecycle recorded_lifecycle(const Job& job) {
  Lifecycle life{.start = job.recorded.start,
                 .submit_is_lost = job.recorded.submit_is_lost,
                 .finish_is_lost = job.recorded.end_is_lost};
  if (!job.preexisting) life.eligible = job.eligible();
  if (job.preexisting && !life.start) life.start = 0;
  if (life.start) life.finish = job.recorded.end;
  // A job that started and has no end was cut off, and so is its duration.
  if (!life.start || life.finish) life.duration = job.duration;
  return life;
}

Lifecycle Lifecycles::operator[](JobId job) const {
  const Job& details = workload_.jobs()[job];
  if (result_ == nullptr) return recorded_lifecycle(details);
  const JobRecord& record = result_->jobs[job];
  Lifecycle life{.eligible = details.preexisting ? std::nullopt : std::optional(details.eligible()),
                 .start = record.start,
                 .finish = record.state == JobState::finished ? record.end : std::nullopt,
                 .latency = latency_.empty() ? 0 : latency_[job]};
  // Most jobs ran once, and their attempt need not be fetched.
  if (record.attempt_count == 1 && life.finish) return life;
  for (const Attempt& attempt : result_->attempts_of(job))
    life.requeued += attempt.was_stopped() ? result_->wait_after(attempt) : 0;
  return life;
}

std::vector<Time> Lifecycles::sample(std::span<const JobId> jobs, Measure measure) const {
  std::vector<Time> values;
  values.reserve(jobs.size());
  for (const JobId job : jobs) {
    if (const auto value = measure((*this)[job])) values.push_back(*value);
  }
  return values;
}

StepCurve Lifecycles::concurrency(std::span<const JobId> jobs) const {
  if (result_ != nullptr) {
    std::vector<Time> starts;
    std::vector<Time> ends;
    for (const JobId job : jobs) {
      for (const Attempt& attempt : result_->attempts_of(job)) {
        starts.push_back(attempt.start);
        if (attempt.end) ends.push_back(*attempt.end);
      }
    }
    return count_over_time(std::move(starts), std::move(ends));
  }
  return count_over_time(
      sample(jobs,
             [](const Lifecycle& job) { return job.finish_is_lost ? std::nullopt : job.start; }),
      sample(jobs,
             [](const Lifecycle& job) { return job.finish_is_lost ? std::nullopt : job.finish; }));
}

std::vector<JobId> arriving_in(const Period& period, const Workload& workload,
                               std::vector<JobId> jobs) {
  if (period != Period())
    std::erase_if(jobs, [&](JobId job) { return !arrives_in(period, workload.jobs()[job]); });
  return jobs;
}

std::vector<JobGroup> group_by_role(const Workload& workload) {
  // The place of the nameless role is taken by all jobs.
  std::vector<JobGroup> groups(workload.roles.size());
  for (JobId job = 0; job < workload.jobs().size(); ++job) {
    groups[kNoName].jobs.push_back(job);
    const NameId role = workload.jobs()[job].role;
    if (role == kNoName) continue;
    groups[role].role = role;
    groups[role].jobs.push_back(job);
  }
  groups.erase(std::remove_if(groups.begin() + 1, groups.end(),
                              [](const JobGroup& group) { return !group.role; }),
               groups.end());
  std::ranges::sort(groups, {}, [&](const JobGroup& group) -> std::string_view {
    return workload.roles[group.role.value_or(kNoName)];
  });
  return groups;
}

}  // namespace berth
