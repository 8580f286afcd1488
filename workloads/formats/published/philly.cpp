// Microsoft's Philly trace of 2017: a JSON list of jobs, each with its attempts, and what its
// machines used.
#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "io/tables/json.hpp"
#include "io/tables/table.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/notation.hpp"
#include "workloads/formats/published/device_mean.hpp"

namespace berth {
namespace {

// A job's time on one GPU, in milliseconds since 1970. The end is not part of it.
struct Hold {
  JobId job = 0;
  Time start = 0;
  Time end = 0;
};

// For each GPU of a machine, by its number.
using MachineHolds = std::vector<std::vector<Hold>>;
using Holds = std::map<std::string, MachineHolds, std::less<>>;

constexpr std::size_t kKeyCells = 2;  // the time and the machine
constexpr std::size_t kMaxGpusInARow = 8;

constexpr Cause kRunTogether{
    "too_many_readings",
    "the row has readings for more than 8 GPUs, so it is not known which is whose"};

// A GPU that a job held at the time of a row.
struct Holder {
  std::size_t gpu;
  JobId job;
};

// Where the log gives a GPU to two jobs at once, the later start has it.
const Hold* hold_at(const std::vector<Hold>& holds, Time time) {
  const auto after = std::ranges::upper_bound(holds, time, {}, &Hold::start);
  return after != holds.begin() && time < std::prev(after)->end ? &*std::prev(after) : nullptr;
}

// The rows of one utilisation file. It is no Table, since a row is as wide as its machine.
class UsageRows {
 public:
  UsageRows(const Member& member, const Holds& holds)
      : holds_(&holds),
        lines_(member),
        dialect_(find_header(member, {.columns = {"time"}, .headerless = {"time"}}).dialect) {}

  bool next() {
    while (const auto line = lines_.next()) {
      row_.split(*line, dialect_);
      if (row_.empty_from(0) || same_column_name(row_[0], "time")) continue;
      find_holders();
      return true;
    }
    return false;
  }

  std::span<const Holder> holders() const { return holders_; }
  std::optional<double> reading(std::size_t at, std::string_view column) const {
    return cell(kKeyCells + at, column).optional_measurement();
  }
  bool has_more_readings_than(std::size_t count) const {
    return !row_.empty_from(kKeyCells + count);
  }
  const Place& place() const { return lines_.place(); }

 private:
  Cell cell(std::size_t at, std::string_view column) const {
    return {at < row_.size() ? row_[at] : std::string_view(), column, place()};
  }

  // The job log is in UTC, which its ids show, so the rows' PDT and PST are honoured.
  void find_holders() {
    holders_.clear();
    const Time time = cell(0, "time").date();
    const std::string_view name = cell(1, "machine_id").name();
    if (machine_ == holds_->end() || machine_->first != name) machine_ = holds_->find(name);
    if (machine_ == holds_->end()) return;
    for (std::size_t gpu = 0; gpu < machine_->second.size(); ++gpu) {
      if (const Hold* hold = hold_at(machine_->second[gpu], time))
        holders_.push_back({gpu, hold->job});
    }
  }

  const Holds* holds_;
  Holds::const_iterator machine_ = holds_->end();
  LineReader lines_;
  Dialect dialect_;
  Row row_;
  std::vector<Holder> holders_;
};

using JobMeans = std::vector<DeviceMean>;  // by job

void add_gpu(const UsageRows& rows, JobMeans& means, TraceBuilder& trace) {
  if (rows.has_more_readings_than(kMaxGpusInARow))
    return trace.leave_out(kRunTogether, rows.place());
  for (const auto& [gpu, job] : rows.holders()) means[job].add(rows.reading(gpu, "gpu_util"));
}

void add_cpu(const UsageRows& rows, JobMeans& means, TraceBuilder& /*trace*/) {
  if (rows.holders().empty()) return;
  const std::optional<double> percent = rows.reading(0, "cpu_util");
  for (const Holder& holder : rows.holders()) means[holder.job].add(percent);
}

// A machine's used memory is shared out equally between the GPUs that are held.
void add_memory(const UsageRows& rows, JobMeans& means, TraceBuilder& /*trace*/) {
  constexpr double kKiBInAGiB = 1 << 20;
  if (rows.holders().empty()) return;
  const std::optional<double> total = rows.reading(0, "mem_total");
  const std::optional<double> free = rows.reading(1, "mem_free");
  if (!total || !free || *total == 0 || *free > *total) return;
  const double share = (*total - *free) / kKiBInAGiB / static_cast<double>(rows.holders().size());
  for (const Holder& holder : rows.holders()) means[holder.job].add(share);
}

// Streams those of the three utilisation files that `input` has into the jobs' usage. The files
// are by machine and minute.
void join_usage(const Input& input, Holds holds, TraceBuilder& trace) {
  for (auto& [name, machine] : holds) {
    for (std::vector<Hold>& of_gpu : machine) std::ranges::stable_sort(of_gpu, {}, &Hold::start);
  }
  const Workload& workload = trace.workload();
  const auto means_of = [&](std::string_view file, auto add) {
    JobMeans means(workload.jobs().size());
    const Member* member = input.find(file);
    if (member == nullptr) return means;
    UsageRows rows(*member, holds);
    for (; rows.next(); trace.count_rows()) add(rows, means, trace);
    if (std::ranges::none_of(means, [](const DeviceMean& one) { return one.mean().has_value(); }))
      trace.warn(fmt::format("{}: no reading falls in any job's time on a machine", member->name));
    return means;
  };
  const JobMeans gpu = means_of("cluster_gpu_util", add_gpu);
  const JobMeans cpu = means_of("cluster_cpu_util", add_cpu);
  const JobMeans memory = means_of("cluster_mem_util", add_memory);

  for (JobId job = 0; job < gpu.size(); ++job) {
    const Usage usage{.gpu_percent = gpu[job].total(workload, job),
                      .memory_gib = memory[job].total(workload, job),
                      .host_cpu_percent = cpu[job].mean()};
    if (usage.gpu_percent || usage.memory_gib || usage.host_cpu_percent) trace.usage(job) = usage;
    trace.detail(job).least_gpu_percent = gpu[job].least();
    trace.detail(job).most_gpu_percent = gpu[job].most();
  }
}

constexpr std::int64_t kHighestGpuNumber = 63;

constexpr Cause kBrokenAttempt{
    "attempt_without_times",
    "an attempt lacks a time or ends before it starts, so the run time is that of the others"};

bool is_philly(const Member& member) {
  const std::string_view head = trimmed(member.head);
  const auto has = [&](std::string_view key) { return head.find(key) != std::string_view::npos; };
  return (head.starts_with('[') || head.starts_with('{')) && has("\"attempts\"") &&
         (has("\"jobid\"") || has("\"submitted_time\""));
}

struct RecordedAttempt {
  std::optional<Time> start;
  std::optional<Time> end;
  std::span<const Json> machines;
  bool is_running;

  std::optional<Time> duration() const {
    return start && end && *start <= *end ? std::optional(*end - *start) : std::nullopt;
  }
};

std::vector<RecordedAttempt> attempts_of(const Json& entry, const TraceBuilder& trace) {
  const auto instant = [&](const Cell& cell) {
    return cell.missing() ? std::nullopt : std::optional(trace.settled(cell));
  };
  std::vector<RecordedAttempt> attempts;
  const std::span<const Json> all = entry.array("attempts");
  for (const Json& one : all) {
    const std::optional<Time> start = instant(one.cell("start_time"));
    const std::optional<Time> end = instant(one.cell("end_time"));
    attempts.push_back({start, end, one.array("detail"), start && !end && &one == &all.back()});
  }
  return attempts;
}

// The log holds no request, so it is what the first attempt with any GPUs was given.
Amount gpu_request(const Json& entry, std::span<const RecordedAttempt> attempts) {
  if (entry.has("num_gpus")) return entry.cell("num_gpus").amount(kInGpus);
  for (const RecordedAttempt& attempt : attempts) {
    Amount gpus = 0;
    for (const Json& machine : attempt.machines) gpus += std::ssize(machine.array("gpus"));
    if (gpus > 0) return gpus * kWholeGpu;
  }
  return 0;
}

std::size_t gpu_number(const Cell& cell) {
  if (!cell.text().starts_with("gpu")) cell.fail("a GPU such as gpu0");
  return cell.part(cell.text().substr(3)).integer(0, kHighestGpuNumber);
}

using GpuSizes = std::map<std::string, std::int32_t, std::less<>>;  // GiB, by machine

// From the machine list, if it lies beside the log.
GpuSizes gpu_sizes_in(const Input& input) {
  GpuSizes sizes;
  const Member* list = input.find("cluster_machine_list");
  if (list == nullptr || list->head.find("machineId") == std::string::npos) return sizes;
  Table table(*list, {.columns = {"machineId"}});
  const Column machine = table.column("machineId");
  const Column size = table.optional_column(kPhillyGpuMemory);
  while (table.next()) {
    sizes.emplace(table[machine].name(),
                  (philly_gpu_memory(table[size]).value_or(0) + kGiB / 2) / kGiB);
  }
  return sizes;
}

Job job_of(const Json& entry, std::span<const RecordedAttempt> attempts, AtTraceEnd state,
           TraceBuilder& trace) {
  Workload& workload = trace.workload();
  Job job{.name = std::string(entry.cell(entry.has("id") ? "id" : "jobid").name()),
          .submit = trace.settled(entry.cell("submitted_time")),
          .recorded = {.status = workload.statuses.intern(entry.cell("status").text())},
          .user = workload.users.intern(entry.cell("user").text()),
          .team = workload.teams.intern(entry.cell("vc").text())};
  Recorded& recorded = job.recorded;
  for (const RecordedAttempt& attempt : attempts) {
    if (attempt.start)
      recorded.start = std::min(*attempt.start, recorded.start.value_or(kMaxInputTime));
    if (state == AtTraceEnd::running) continue;
    recorded.end = std::max(recorded.end, attempt.end);
    if (const std::optional<Time> duration = attempt.duration())
      job.duration = std::min(job.duration.value_or(0) + *duration, kMaxInputTime);
  }
  if (job.duration && std::ranges::any_of(attempts, [](auto& one) { return !one.duration(); }))
    trace.repair(kBrokenAttempt, entry.place());
  return job;
}

// The time between the attempts of a job, up to the start of its last.
Time pauses_between(std::span<const RecordedAttempt> attempts) {
  const Time last = attempts.back().start.value_or(0);
  Time first = last;
  Time running = 0;
  for (const RecordedAttempt& attempt : attempts) {
    first = std::min(first, attempt.start.value_or(first));
    running = std::min(running + attempt.duration().value_or(0), kMaxInputTime);
  }
  return std::max<Time>(last - first - running, 0);
}

void note_detail(Detail& detail, const GpuSizes& sizes, std::span<const RecordedAttempt> attempts) {
  detail.attempts = static_cast<std::int32_t>(attempts.size());
  const auto placed =
      std::ranges::find_if(attempts, [](auto& one) { return !one.machines.empty(); });
  if (placed == attempts.end()) return;
  const auto size = sizes.find(placed->machines.front().cell("ip").text());
  if (size != sizes.end()) detail.device_memory_gib = size->second;
}

void note_holds(Holds& all, JobId job, const RecordedAttempt& attempt) {
  if (!attempt.start || !(attempt.duration() || attempt.is_running)) return;
  for (const Json& machine : attempt.machines) {
    MachineHolds& holds = all[std::string(machine.cell("ip").text())];
    for (const Json& gpu : machine.array("gpus")) {
      const std::size_t number = gpu_number(gpu.cell());
      holds.resize(std::max(holds.size(), number + 1));
      holds[number].push_back({job, *attempt.start, attempt.end.value_or(kMaxInputTime)});
    }
  }
}

void read_philly(const Reading& reading, TraceBuilder& trace) {
  const Member& log = reading.only_member();
  reading.refuse_estimate_column(log.name);
  const bool wants_usage = reading.source.wants_usage();
  const GpuSizes sizes = wants_usage ? gpu_sizes_in(reading.input) : GpuSizes();
  Holds holds;
  for_each_json(log, "", [&](const Json& entry) {
    trace.count_rows();
    const std::vector<RecordedAttempt> attempts = attempts_of(entry, trace);
    const AtTraceEnd state =
        !attempts.empty() && attempts.back().is_running ? AtTraceEnd::running : AtTraceEnd::over;
    Job job = job_of(entry, attempts, state, trace);
    const Amount gpus = gpu_request(entry, attempts);
    const auto total = gpus > 0 ? std::optional(Resources{.gpu = gpus}) : std::nullopt;
    const std::optional<JobId> id = trace.add_totals(std::move(job), total, entry.place(), state);
    if (id && state == AtTraceEnd::running) trace.note_pause(pauses_between(attempts));
    if (!id || !wants_usage) return;
    for (const RecordedAttempt& attempt : attempts) note_holds(holds, *id, attempt);
    note_detail(trace.detail(*id), sizes, attempts);
  });
  if (wants_usage) join_usage(reading.input, std::move(holds), trace);
  trace.start_at_first_submission();
}

}  // namespace

Format philly_format() {
  return {.name = "philly",
          .summary = "Microsoft Philly: the JSON job log, with its utilisation files",
          .recognises = is_philly,
          .read = read_philly};
}

}  // namespace berth
