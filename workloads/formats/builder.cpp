#include "workloads/formats/builder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth {
namespace {

constexpr Cause kRepeatedName{"repeated_job_name",
                              "the job's name was taken, so #2, #3 and so on was added to it"};

constexpr Cause kNoRequest{"no_request", "the job ran, but the trace does not say on what"};
constexpr Cause kNeverStarted{"never_started",
                              "the job has no start time, so its run time is unknown"};
constexpr Cause kNoEnd{"no_end_time",
                       "the job is over but has no end time, so its run time is unknown"};
constexpr Cause kEndsEarly{"ends_before_start",
                           "the job ends before it starts, so its run time is unknown"};
constexpr Cause kStartsEarly{
    "starts_before_submission",
    "the job starts before it is submitted, so it counts as submitted at its start"};
constexpr Cause kStillRunning{"still_running",
                              "the job was still running, so it runs until the trace's last time"};

}  // namespace

AtTraceEnd state_of(std::string_view status) {
  return equal_ignoring_case(status, "RUNNING") || equal_ignoring_case(status, "SUSPENDED")
             ? AtTraceEnd::running
             : AtTraceEnd::over;
}

void TraceBuilder::reserve(std::size_t jobs) {
  workload().reserve(jobs);
  places_.reserve(jobs);
  by_name_.reserve(jobs);
}

std::optional<JobId> TraceBuilder::find_job(std::string_view name) const {
  return by_name_.find(QuickHash(name),
                       [&](JobId known) { return trace_.workload.jobs()[known].name == name; });
}

std::optional<JobId> TraceBuilder::add_or_find_namesake(Job& job, std::span<const Task> tasks,
                                                        const Place& place) {
  std::int64_t instances = 0;
  for (const Task& task : tasks) instances += task.count;
  if (instances < 1 || instances > kMaxInstancesPerJob) {
    place.fail(fmt::format("job {} has {} instances, expected from 1 to the limit of {}",
                           in_quotes(job.name), instances, kMaxInstancesPerJob));
  }
  const auto next = static_cast<JobId>(places_.size());
  const JobId owner = by_name_.find_or_add(QuickHash(job.name), next, [&](JobId known) {
    return workload().jobs()[known].name == job.name;
  });
  if (owner != next) return owner;
  places_.push_back(place);
  workload().add_job(std::move(job), tasks);
  return std::nullopt;
}

JobId TraceBuilder::add_job(Job&& job, std::span<const Task> tasks, const Place& place) {
  if (const auto first = add_or_find_namesake(job, tasks, place)) {
    place.fail(
        fmt::format("found the name {} again, first used at {}; expected each job to have its own",
                    in_quotes(job.name), places_[*first].text()));
  }
  return last_job();
}

JobId TraceBuilder::add_job_renaming(Job&& job, std::span<const Task> tasks, const Place& place) {
  if (const auto first = add_or_find_namesake(job, tasks, place)) {
    repair(kRepeatedName, place);
    do {
      job.name = fmt::format("{}#{}", workload().jobs()[*first].name, ++repeats_[*first] + 1);
    } while (add_or_find_namesake(job, tasks, place));
  }
  return last_job();
}

std::optional<JobId> TraceBuilder::add_batch_job(Job&& job, std::span<const Task> tasks,
                                                 const Place& place, AtTraceEnd state) {
  Recorded& recorded = job.recorded;
  const Cause* unknown = nullptr;
  if (!recorded.start) {
    unknown = &kNeverStarted;
  } else if (recorded.end && *recorded.end < *recorded.start) {
    unknown = &kEndsEarly;
    recorded.end.reset();
  } else if (!recorded.end && state == AtTraceEnd::over) {
    unknown = &kNoEnd;
  }
  recorded.end_is_lost = recorded.start && unknown != nullptr;

  const bool is_replayed = purpose_ == Purpose::replay;
  if (unknown != nullptr && !job.duration && is_replayed) {
    leave_out(*unknown, place);
    return std::nullopt;
  }
  if (unknown == &kEndsEarly) repair(kEndsEarly, place);
  if (recorded.start && *recorded.start < job.submit) {
    repair(kStartsEarly, place);
    job.submit = *recorded.start;
  }
  if (!job.duration && recorded.start && recorded.end)
    job.duration = *recorded.end - *recorded.start;
  if (!job.duration && is_replayed) {
    repair(kStillRunning, place);
    still_running_.push_back(static_cast<JobId>(places_.size()));
  }
  return add_job_renaming(std::move(job), tasks, place);
}

std::optional<JobId> TraceBuilder::add_totals(Job&& job, const std::optional<Resources>& total,
                                              const Place& place, AtTraceEnd state) {
  if (!total && job.recorded.start) {
    tally({kNoRequest, purpose_ == Purpose::replay, place, 1});
    if (purpose_ == Purpose::replay) return std::nullopt;
  }
  job.totals_only = true;
  const Task task{.shape = workload().intern({.request = total.value_or(Resources())})};
  return add_batch_job(std::move(job), {&task, 1}, place, state);
}

Usage& TraceBuilder::usage(JobId job) {
  trace_.usage.reserve(places_.capacity());
  if (job >= trace_.usage.size()) trace_.usage.resize(places_.size());
  return trace_.usage[job];
}

Detail& TraceBuilder::detail(JobId job) {
  if (job >= trace_.details.size()) trace_.details.resize(places_.size());
  return trace_.details[job];
}

void TraceBuilder::run_to_trace_end() {
  if (still_running_.empty()) return;
  Time last = 0;
  for (const Job& job : workload().jobs()) {
    last =
        std::max({last, job.submit, job.recorded.start.value_or(0), job.recorded.end.value_or(0)});
  }
  for (const JobId id : still_running_) {
    Job& job = workload().edit_job(id);
    job.duration = last - job.recorded.start.value_or(last);
  }
}

void TraceBuilder::tally(const Tally& more) {
  if (more.rows == 0) return;
  for (Tally& known : tallies_) {
    if (known.left_out != more.left_out || known.cause.name != more.cause.name) continue;
    known.rows += more.rows;
    return;
  }
  tallies_.push_back(more);
}

void TraceBuilder::start_at_first_submission(Time zone) {
  Time origin = kMaxInputTime;
  for (const Job& job : workload().jobs()) {
    if (!job.preexisting) origin = std::min(origin, job.submit);
  }
  if (origin == kMaxInputTime) return;
  set_origin(origin + zone);
  for (JobId id = 0; id < places_.size(); ++id) {
    Job& job = workload().edit_job(id);
    if (!job.preexisting) job.submit -= origin;
    if (job.deletion) job.deletion = std::max(*job.deletion - origin, job.submit);
    if (job.recorded.start) *job.recorded.start -= origin;
    if (job.recorded.end) *job.recorded.end -= origin;
  }
}

void TraceBuilder::close_audit() {
  for (const auto& [cause, left_out, first, rows] : tallies_) {
    (left_out ? trace_.audit.left_out : trace_.audit.repaired).emplace(cause.name, rows);
    warn(fmt::format("{}: {} {} {} ({}): {}", first.text(), left_out ? "left out" : "repaired",
                     rows, rows == 1 ? "row" : "rows, the first here", cause.name,
                     cause.explanation));
  }
}

void TraceBuilder::hand_over(Audit& audit, std::vector<std::string>& warnings) && {
  close_audit();
  audit.rows_read += trace_.audit.rows_read;
  audit.repaired.merge(trace_.audit.repaired);
  audit.left_out.merge(trace_.audit.left_out);
  warnings.insert(warnings.end(), trace_.warnings.begin(), trace_.warnings.end());
}

Trace TraceBuilder::finish(std::string_view input_name) && {
  close_audit();
  const std::span<const Job> jobs = workload().jobs();
  if (jobs.empty()) {
    std::string message = fmt::format("{}: found no {}, expected at least one job", input_name,
                                      trace_.audit.rows_read == 0 ? "rows" : "usable rows");
    for (const std::string& warning : trace_.warnings) message += "\n  " + warning;
    throw InputError(message);
  }
  run_to_trace_end();
  for (JobId job = 0; job < jobs.size() && !has_submit_times_; ++job)
    workload().edit_job(job).recorded.submit_is_lost = true;
  if (!trace_.usage.empty()) trace_.usage.resize(jobs.size());
  trace_.synthetic =
      std::ranges::all_of(jobs, [](const Job& job) { return job.name.starts_with("synthetic_"); });
  return std::move(trace_);
}

}  // namespace berth
