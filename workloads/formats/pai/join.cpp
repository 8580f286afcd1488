#include "workloads/formats/pai/join.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/text.hpp"

namespace berth::pai {
namespace {

constexpr Cause kRepeatedInstance{"repeated_instance",
                                  "the row is a further attempt, so its instance counts once"};
constexpr Cause kOrphanTask{"task_without_job", "no job has this job_name"};
constexpr Cause kOrphanInstance{"instance_without_job", "no job has this job_name"};
constexpr Cause kOrphanSensor{"sensor_row_without_job", "no job has this job_name"};
constexpr Cause kOrphanTag{"group_tag_without_job", "no job has this inst_id"};

constexpr Cause kEmptyCount{"empty_inst_num", "the task counts as one instance"};
constexpr Cause kZeroCount{"zero_inst_num", "the task has no instances"};
constexpr Cause kEmptyCpu{"empty_plan_cpu", "the task asks for no CPU"};
constexpr Cause kEmptyMemory{"empty_plan_mem", "the task asks for no memory"};
constexpr Cause kEmptyGpu{"empty_plan_gpu", "the task asks for no GPU"};
constexpr Cause kEmptyMeasure{"empty_measure",
                              "a measure is empty, so the job's mean of it is over its other rows"};

constexpr Cause kNoTasks{"job_without_tasks", "the task table has no task of the job"};
constexpr Cause kNoTag{"job_without_group_tag", "the job has no group and may use any GPU model"};
constexpr Cause kNoInstances{
    "job_without_instances",
    "the instance table has no row of the job, so it starts and ends with its tasks"};
constexpr Cause kNoSubmission{
    "no_submission_time", "the job has no start_time, so it counts as submitted at its first time"};
constexpr Cause kNoTimes{"no_times",
                         "the job has no time at all, so it is in no figure about times"};
constexpr Cause kRunningWithEnd{"running_with_end",
                                "the job is marked Running but has an end_time, so it has ended"};
constexpr Cause kRunningWithoutEnd{
    "running_without_end",
    "the job is marked Running, a mark that this trace also leaves on jobs that are long over, so "
    "its run time is unknown"};

void widen(Period& period, const Period& part) {
  if (part.start) period.start = std::min(period.start.value_or(*part.start), *part.start);
  period.end = std::max(period.end, part.end);
}

// How much an instance's status says about its job: a failed attempt may have been repeated, but
// an interrupted one was stopped with its job.
std::ptrdiff_t weight_of(std::string_view status) {
  constexpr std::array kRising{kWaiting, kReady, kFailed, kTerminated, kRunning, kInterrupted};
  return kRising.rend() - std::ranges::find(kRising.rbegin(), kRising.rend(), status);
}

// The first of `ends` that is not before `start`, or else any of them.
std::optional<Time> end_after(std::optional<Time> start,
                              std::initializer_list<std::optional<Time>> ends) {
  const auto* found = std::ranges::find_if(ends, [&](auto end) { return end && end >= start; });
  return found != ends.end() ? *found : std::max(ends);
}

}  // namespace

void Join::reserve(std::size_t jobs) {
  names_.reserve(jobs, kJobNameLength);
  ids_.reserve(jobs, kJobIdLength);
}

std::optional<std::uint32_t> Join::find(KeyIndex& index, std::string_view key, const Cause& orphan,
                                        const Place& place) {
  const auto number = key.empty() ? std::nullopt : index.find(key);
  if (!number) trace_->leave_out(orphan, place);
  return number;
}

void Join::add(const JobRow& row, const Place& place) {
  if (!names_.add(row.job)) return trace_->leave_out(kRepeatedJob, place);
  ids_.add(row.id, /*even_if_known=*/true);
  jobs_.push_back({.place = place,
                   .own = row.period,
                   .estimate = row.estimate,
                   .user = trace_->workload().users.intern(row.user),
                   .status = trace_->workload().statuses.intern(row.status)});
}

std::uint32_t Join::add_task(DraftJob& job, DraftTask task) {
  const auto number = static_cast<std::uint32_t>(tasks_.size());
  task.previous = std::exchange(job.last_task, number);
  tasks_.push_back(task);
  return number;
}

void Join::add(const TaskRow& row, const Place& place) {
  const auto number = find(names_, row.job, kOrphanTask, place);
  if (!number) return;
  DraftJob& job = jobs_[*number];
  if (row.instances == 0) return trace_->leave_out(kZeroCount, place);
  if (!row.instances) trace_->repair(kEmptyCount, place);
  if (!row.cpu) trace_->repair(kEmptyCpu, place);
  if (!row.memory) trace_->repair(kEmptyMemory, place);
  if (!row.gpu) trace_->repair(kEmptyGpu, place);
  widen(job.tasks, row.period);
  add_task(job, {.request = {.cpu = row.cpu.value_or(0),
                             .memory = row.memory.value_or(0),
                             .gpu = row.gpu.value_or(0)},
                 .count = static_cast<std::int32_t>(row.instances.value_or(1)),
                 .role = trace_->workload().roles.intern(row.role),
                 .gpu_model = models_.intern(row.gpu_model)});
}

void Join::add(const GroupRow& row, const Place& place) {
  has_tags_ = true;
  const auto number = find(ids_, row.job_id, kOrphanTag, place);
  if (!number) return;
  DraftJob& job = jobs_[*number];
  if (std::exchange(job.is_tagged, true)) return trace_->leave_out(kRepeatedTag, place);
  Workload& workload = trace_->workload();
  if (job.user == kNoName) job.user = workload.users.intern(row.user);
  job.group = workload.groups.intern(row.group);
  job.app = workload.apps.intern(row.app);
  job.gpu_model = models_.intern(row.gpu_model);
}

void Join::add(const InstanceRow& row, const Place& place) {
  has_instances_ = true;
  const auto number = find(names_, row.job, kOrphanInstance, place);
  if (!number) return;
  DraftJob& job = jobs_[*number];
  job.has_instances = true;
  widen(job.instances, row.period);
}

void Join::add(const SensorRow& row, const Place& place) {
  const auto number = find(names_, row.job, kOrphanSensor, place);
  if (!number) return;
  measured_.resize(jobs_.size());
  auto& [sums, readings] = measured_[*number];
  if (std::ranges::count(row.measures, std::optional<double>()) > 0)
    trace_->repair(kEmptyMeasure, place);
  for (std::size_t at = 0; at < kMeasures.size(); ++at) {
    sums[at] += row.measures[at].value_or(0);
    readings[at] += row.measures[at] ? 1 : 0;
  }
}

void Join::add_alone(const InstanceRow& row, const Place& place) {
  const std::optional<std::uint32_t> known = names_.find(row.job);
  if (!known) add(JobRow{.job = row.job, .id = row.job_id, .status = row.status}, place);
  DraftJob& job = known ? jobs_[*known] : jobs_.back();
  add(row, place);
  job.own.start = job.instances.start;

  Workload& workload = trace_->workload();
  if (weight_of(row.status) > weight_of(workload.statuses[job.status]))
    job.status = workload.statuses.intern(row.status);

  const NameId role = workload.roles.intern(row.role);
  std::optional<std::uint32_t> task = job.last_task;
  while (task && tasks_[*task].role != role) task = tasks_[*task].previous;
  attempts_.push_back({task ? *task : add_task(job, {.role = role}),
                       static_cast<std::uint32_t>(place.line),
                       std::hash<std::string_view>()(row.name)});
}

void Join::count_instances() {
  const auto instance_of = [](const Attempt& row) { return std::pair(row.task, row.instance); };
  std::ranges::stable_sort(attempts_, {}, instance_of);
  std::vector<std::uint32_t> repeats;
  for (std::size_t at = 0; at < attempts_.size(); ++at) {
    if (at > 0 && instance_of(attempts_[at]) == instance_of(attempts_[at - 1])) {
      repeats.push_back(attempts_[at].line);
    } else {
      ++tasks_[attempts_[at].task].count;
    }
  }
  attempts_ = std::vector<Attempt>();
  if (repeats.empty()) return;
  trace_->repair(kRepeatedInstance, {jobs_.front().place.file, std::ranges::min(repeats)},
                 std::ssize(repeats));
}

// False if that leaves the job out.
bool Join::set_times(const DraftJob& draft, Job& job) {
  const bool is_replayed = purpose_ == Purpose::replay;
  const bool is_running = equal_ignoring_case(trace_->workload().statuses[draft.status], kRunning);
  const std::optional<Time> start = (draft.has_instances ? draft.instances : draft.tasks).start;
  const std::optional<Time> end =
      end_after(start, {draft.instances.end, draft.tasks.end, draft.own.end});

  Period known = {.start = end};
  widen(known, draft.tasks);
  widen(known, draft.instances);
  const std::optional<Time> submit = draft.own.start ? draft.own.start : known.start;
  // Some instances of a running job may have ended, which does not end the job.
  const bool is_unfinished = is_running && !draft.own.end;
  if (is_replayed && (!submit || (is_unfinished && start))) {
    trace_->leave_out(submit ? kRunningWithoutEnd : kNoTimes, draft.place);
    return false;
  }
  if (!draft.own.start) trace_->repair(submit ? kNoSubmission : kNoTimes, draft.place);
  if (is_running && draft.own.end) trace_->repair(kRunningWithEnd, draft.place);
  job.submit = submit.value_or(0);
  job.preexisting = !submit;
  job.recorded.start = start;
  if (!is_unfinished) job.recorded.end = end;
  return true;
}

void Join::set_tasks(const DraftJob& draft, Job& job) {
  Workload& workload = trace_->workload();
  const NameId wanted = workload.selectors.intern(models_[draft.gpu_model]);
  const auto rank = [](const DraftTask& task) { return std::pair(task.request.gpu, task.count); };
  const DraftTask* main = &tasks_[draft.last_task.value_or(0)];
  gang_.clear();
  for (auto number = draft.last_task; number; number = tasks_[*number].previous) {
    const DraftTask& task = tasks_[*number];
    const Shape shape{.request = task.request,
                      .role = task.role,
                      .gpu_models = task.request.gpu > 0 ? wanted : kNoName};
    gang_.push_back({.shape = workload.intern(shape), .count = task.count});
    if (rank(task) >= rank(*main)) main = &task;
  }
  std::ranges::reverse(gang_);
  job.role = main->role;
  job.recorded.gpu_model = workload.selectors.intern(models_[main->gpu_model]);
}

std::optional<JobId> Join::hand_over(const DraftJob& draft, std::string_view name) {
  if (!draft.last_task) {
    trace_->leave_out(kNoTasks, draft.place);
    return std::nullopt;
  }
  Job job{.name = std::string(name),
          .estimate = draft.estimate,
          .recorded = {.status = draft.status},
          .app = draft.app,
          .user = draft.user,
          .group = draft.group};
  if (!set_times(draft, job)) return std::nullopt;
  set_tasks(draft, job);
  const std::optional<JobId> id = trace_->add_batch_job(std::move(job), gang_, draft.place);
  if (!id) return std::nullopt;
  // A job without times must not count as running throughout the trace.
  if (Job& added = trace_->workload().edit_job(*id); added.preexisting)
    added.recorded.end_is_lost = true;
  if (has_tags_ && !draft.is_tagged) trace_->repair(kNoTag, draft.place);
  if (has_instances_ && !draft.has_instances) trace_->repair(kNoInstances, draft.place);
  return id;
}

void Join::set_usage(JobId job, const Measured& measured) {
  if (std::ranges::max(measured.readings) == 0) return;
  const auto mean = [&](std::size_t at, double unit = 1) -> std::optional<float> {
    if (measured.readings[at] == 0) return std::nullopt;
    return static_cast<float>(measured.sums[at] / measured.readings[at] / unit);
  };
  trace_->usage(job) = {.gpu_percent = mean(1),
                        .gpu_memory_gib = mean(4),
                        .peak_gpu_memory_gib = mean(5),
                        .cores = mean(0, 100),
                        .memory_gib = mean(2),
                        .peak_memory_gib = mean(3)};
}

void Join::finish() && {
  count_instances();
  ids_ = {};
  trace_->set_origin(kOrigin);
  trace_->reserve(jobs_.size());
  // Freeing the drafts as they go keeps the peak of memory near that of the workload.
  for (std::uint32_t number = 0; !jobs_.empty(); ++number, jobs_.pop_front()) {
    const std::optional<JobId> id = hand_over(jobs_.front(), names_[number]);
    if (measured_.empty()) continue;
    if (id) set_usage(*id, measured_.front());
    measured_.pop_front();
  }
}

}  // namespace berth::pai
