// Microsoft's Philly trace of 2017: a JSON list of jobs, each with its attempts.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "io/tables/json.hpp"
#include "io/tables/table.hpp"
#include "workloads/formats/estimates.hpp"
#include "workloads/formats/published/philly_machines.hpp"
#include "workloads/formats/published/philly_usage.hpp"
#include "workloads/formats/totals.hpp"

namespace berth {
namespace {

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

std::vector<RecordedAttempt> attempts_of(const Json& entry) {
  std::vector<RecordedAttempt> attempts;
  const std::span<const Json> all = entry.array("attempts");
  for (const Json& one : all) {
    const std::optional<Time> start = one.cell("start_time").optional_date();
    const std::optional<Time> end = one.cell("end_time").optional_date();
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

class PhillyReader {
 public:
  PhillyReader(const Reading& reading, TraceBuilder& trace)
      : reading_(&reading),
        trace_(&trace),
        gpu_sizes_(reading.source.wants_usage() ? gpu_sizes_in(reading.input) : GpuSizes()) {}

  void add(const Json& entry) {
    const std::vector<RecordedAttempt> attempts = attempts_of(entry);
    const AtTraceEnd state =
        !attempts.empty() && attempts.back().is_running ? AtTraceEnd::running : AtTraceEnd::over;
    Job job = job_of(entry, attempts, state);
    const Amount gpus = gpu_request(entry, attempts);
    const std::optional<JobId> id =
        gpus > 0 ? totals::add_job(*trace_, std::move(job), {.gpu = gpus}, entry.place(), state)
                 : totals::add_job_without_request(*reading_, *trace_, std::move(job),
                                                   entry.place(), state);
    trace_->count_rows(1);
    if (id && reading_->source.wants_usage()) {
      for (const RecordedAttempt& attempt : attempts) note_holds(*id, attempt);
      note_detail(*id, attempts);
    }
  }

  void finish() && {
    if (reading_->source.wants_usage())
      philly::join_usage(reading_->input, std::move(holds_), *trace_);
    trace_->start_at_first_submission();
  }

 private:
  Job job_of(const Json& entry, std::span<const RecordedAttempt> attempts, AtTraceEnd state) {
    Workload& workload = trace_->workload();
    Job job{.name = std::string(entry.cell(entry.has("id") ? "id" : "jobid").name()),
            .submit = entry.cell("submitted_time").date(),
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
      trace_->repair(kBrokenAttempt, entry.place());
    return job;
  }

  void note_detail(JobId job, std::span<const RecordedAttempt> attempts) {
    Detail& detail = trace_->detail(job);
    detail.attempts = static_cast<std::int32_t>(attempts.size());
    const auto placed =
        std::ranges::find_if(attempts, [](auto& one) { return !one.machines.empty(); });
    if (placed == attempts.end()) return;
    const auto size = gpu_sizes_.find(placed->machines.front().cell("ip").text());
    if (size != gpu_sizes_.end()) detail.device_memory_gib = size->second;
  }

  void note_holds(JobId job, const RecordedAttempt& attempt) {
    if (!attempt.start || !(attempt.duration() || attempt.is_running)) return;
    for (const Json& machine : attempt.machines) {
      philly::MachineHolds& holds = holds_[std::string(machine.cell("ip").text())];
      for (const Json& gpu : machine.array("gpus")) {
        const std::size_t number = gpu_number(gpu.cell());
        holds.resize(std::max(holds.size(), number + 1));
        holds[number].push_back({job, *attempt.start, attempt.end.value_or(kMaxInputTime)});
      }
    }
  }

  const Reading* reading_;
  TraceBuilder* trace_;
  GpuSizes gpu_sizes_;
  philly::Holds holds_;
};

void read_philly(const Reading& reading, TraceBuilder& trace) {
  const Member& log = reading.only_member();
  refuse_estimate_column(reading.source, log.name);
  PhillyReader reader(reading, trace);
  for_each_json(log, "", [&](const Json& entry) { reader.add(entry); });
  std::move(reader).finish();
}

}  // namespace

Format philly_format() {
  return {.name = "philly",
          .summary = "Microsoft Philly: the JSON job log, with its utilisation files",
          .recognises = is_philly,
          .read = read_philly};
}

}  // namespace berth
