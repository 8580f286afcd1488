#include "workloads/formats/builder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/values/date.hpp"
#include "workloads/formats/instances.hpp"
#include "workloads/formats/local_dates.hpp"

namespace berth {
namespace {

constexpr Cause kRepeatedName{"repeated_job_name",
                              "the job's name was taken, so #2, #3 and so on was added to it"};

constexpr Cause kNoRequest{"no_request", "the trace does not say what the job asked for"};
constexpr Cause kNoEnd{"no_end_time",
                       "the job is over but has no end time, so its run time is unknown"};
constexpr Cause kEndsEarly{"ends_before_start",
                           "the job ends before it starts, so its run time is unknown"};
constexpr Cause kStartsEarly{
    "starts_before_submission",
    "the job starts before it is submitted, so it counts as submitted at its start"};
constexpr Cause kStillPending{
    "still_pending", "the job had not started, so its run time is estimated from like jobs"};

// Why the trace does not give a run time. Null if it does, or if the job has not ended.
const Cause* gap_in(const Recorded& recorded, AtTraceEnd state) {
  if (!recorded.start) return state == AtTraceEnd::pending ? nullptr : &kNeverStarted;
  if (recorded.end) return *recorded.end < *recorded.start ? &kEndsEarly : nullptr;
  return state == AtTraceEnd::running ? nullptr : &kNoEnd;
}

}  // namespace

AtTraceEnd state_of(std::string_view status) {
  const auto is = [&](std::string_view word) { return equal_ignoring_case(status, word); };
  if (is("RUNNING") || is("SUSPENDED")) return AtTraceEnd::running;
  return is("PENDING") || is("QUEUED") ? AtTraceEnd::pending : AtTraceEnd::over;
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
    hold_for_earlier_run(*first);
  }
  return last_job();
}

// Some logs give each run of a requeued job the times at which the first was queued.
void TraceBuilder::hold_for_earlier_run(JobId first) {
  const std::string name = fmt::format("{}#{}", workload().jobs()[first].name, repeats_[first]);
  const Job& earlier = workload().jobs()[find_job(name).value_or(first)];
  Job& job = workload().edit_job(last_job());
  const std::optional<Time> end = earlier.recorded.end;
  if (end && earlier.submit == job.submit && *end <= job.recorded.start.value_or(*end))
    job.held = std::max(job.held, *end - job.submit);
}

std::optional<JobId> TraceBuilder::add_batch_job(Job&& job, std::span<const Task> tasks,
                                                 const Place& place, AtTraceEnd state) {
  Recorded& recorded = job.recorded;
  if (state == AtTraceEnd::pending && recorded.end) state = AtTraceEnd::over;
  const Cause* unknown = gap_in(recorded, state);
  if (unknown == &kEndsEarly) recorded.end.reset();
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
  if (const std::optional<Time> latest = recorded.start ? recorded.start : recorded.end)
    job.held = std::min(job.held, *latest - job.submit);
  job.held = std::max<Time>(job.held, 0);
  if (!job.duration && recorded.start && recorded.end)
    job.duration = *recorded.end - *recorded.start;
  if (!job.duration && is_replayed) {
    const auto id = static_cast<JobId>(places_.size());
    repair(recorded.start ? kStillRunning : kStillPending, place);
    if (recorded.start) {
      still_running_.emplace_back(id, 0);
    } else {
      pending_.push_back({id});
    }
  }
  return add_job_renaming(std::move(job), tasks, place);
}

std::optional<JobId> TraceBuilder::add_on_nodes(Job&& job, const Resources& total,
                                                std::int64_t nodes, const Place& place,
                                                AtTraceEnd state) {
  job.totals_only = nodes == 0;
  job.one_per_node = job.split_is_assumed = nodes > 1;
  tasks_.clear();
  spread_over(std::max<std::int64_t>(nodes, 1), {.request = total}, workload(), tasks_);
  return add_batch_job(std::move(job), tasks_, place, state);
}

std::optional<JobId> TraceBuilder::add_totals(Job&& job, const std::optional<Resources>& total,
                                              const Place& place, AtTraceEnd state) {
  if (!total && (job.recorded.start || state == AtTraceEnd::pending)) {
    tally({kNoRequest, purpose_ == Purpose::replay, place, 1});
    if (purpose_ == Purpose::replay) return std::nullopt;
  }
  return add_on_nodes(std::move(job), total.value_or(Resources()), 0, place, state);
}

void TraceBuilder::wait_for_turn(std::int64_t turn) {
  if (!pending_.empty() && pending_.back().job == last_job()) pending_.back().turn = turn;
}

void TraceBuilder::note_pause(Time pause) {
  if (!still_running_.empty() && still_running_.back().first == last_job())
    still_running_.back().second = pause;
}

void TraceBuilder::settle_dates(Job& job, std::string_view sample, const Place& place,
                                Time suspended) {
  if (trace_.zone && !names_zone(sample)) move_to_utc(job, *trace_.zone, suspended);
  const Time offset = trace_.zone ? trace_.zone->offset_at(job.recorded.start.value_or(0)) : 0;
  if (has_clock_warning_ || !shows_clock_change(job, suspended, offset) || names_zone(sample))
    return;
  has_clock_warning_ = true;
  warn(fmt::format(
      "{}: the job's start and end are an hour from agreeing with its run time, as when the clocks "
      "change, so waits across that night are an hour off; {}",
      place.text(),
      trace_.zone ? "check that workload.time_zone is the zone of the dates"
                  : "set workload.time_zone to the zone of the dates, such as Europe/Berlin"));
}

Time TraceBuilder::settled(const Cell& date) const {
  const bool is_local = trace_.zone && !names_zone(date.text());
  return is_local ? trace_.zone->instants_of(date.date()).front() : date.date();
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
  for (const Job& job : workload().jobs()) last = std::max(last, last_time_of(job));
  for (const auto& [id, pause] : still_running_) {
    Job& job = workload().edit_job(id);
    job.duration = std::max<Time>(last - job.recorded.start.value_or(last) - pause, 0);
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
  set_origin(origin + (trace_.zone ? trace_.zone->offset_at(origin) : zone));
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
  if (!estimate_run_times(workload(), pending_)) {
    throw InputError(fmt::format(
        "{}: found only pending jobs, expected a run time or a time limit to estimate theirs from",
        input_name));
  }
  for (JobId job = 0; job < jobs.size() && !has_submit_times_; ++job)
    workload().edit_job(job).recorded.submit_is_lost = true;
  if (!trace_.usage.empty()) trace_.usage.resize(jobs.size());
  trace_.synthetic =
      std::ranges::all_of(jobs, [](const Job& job) { return job.name.starts_with("synthetic_"); });
  return std::move(trace_);
}

}  // namespace berth
