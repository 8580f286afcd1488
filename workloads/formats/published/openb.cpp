// Alibaba's openb pod lists of 2023. No pod is ever left out, since packing experiments offer all
// of them whatever their times.
#include <utility>

#include <fmt/core.h>

#include "workloads/formats/format.hpp"

namespace berth {
namespace {

constexpr Cause kNeverScheduled{
    "never_scheduled",
    "the pod was never scheduled, so it is a service that lives from its creation to its deletion"};
constexpr Cause kScheduledAfterDeletion{
    "scheduled_after_deletion",
    "the scheduled time is after the deletion, so the recorded start was dropped"};
constexpr Cause kSharesOfSeveral{"shares_of_several_gpus",
                                 "the pod asks for a share of several GPUs, so it gets them whole"};

Amount gpu_request(const Cell& count, const Cell& share, TraceBuilder& trace, const Place& place) {
  const std::int64_t devices = count.integer(0, kMaxInputAmount / kWholeGpu);
  const Amount of_each = share.integer(0, kWholeGpu);
  if (devices <= 1 || of_each == 0) return devices * of_each;
  if (of_each < kWholeGpu) trace.repair(kSharesOfSeveral, place);
  return devices * kWholeGpu;
}

void read_openb(const Reading& reading, TraceBuilder& trace) {
  Table table = reading.table();
  const auto [name, cpu, memory, gpus, share] =
      table.columns("name", "cpu_milli", "memory_mib", "num_gpu", "gpu_milli");
  const auto [models, qos, phase] = table.optional_columns("gpu_spec", "qos", "pod_phase");
  const Column estimate = reading.estimate_column(table);

  const auto has = [&](const char* column) { return table.optional_column(column).position; };
  const bool has_times = has("creation_time") || has("scheduled_time") || has("deletion_time");
  const auto time_column = [&](const char* column) {
    return has_times ? table.column(column) : Column();
  };
  const Column creation = time_column("creation_time");
  const Column scheduled = time_column("scheduled_time");
  const Column deletion = time_column("deletion_time");
  if (!has_times) {
    trace.warn(reading.only_member().name +
               ": the file has no times, so every pod is submitted at 0 and is never deleted");
  }

  Workload& workload = trace.workload();
  trace.reserve(table.expected_rows());
  while (trace.next_row(table)) {
    Job job{.name = std::string(table[name].name()),
            .submit = has_times ? table[creation].time() : 0,
            .estimate = table[estimate].optional_time(),
            .recorded = {.start = table[scheduled].optional_time(),
                         .end = table[deletion].optional_time(),
                         .status = workload.statuses.intern(table[phase].text())},
            .role = workload.roles.intern(table[qos].text())};
    const Resources request{.cpu = table[cpu].amount(kInMilliCores),
                            .memory = table[memory].amount(kInMiB),
                            .gpu = gpu_request(table[gpus], table[share], trace, table.place())};
    const Task task{
        .shape = workload.intern(
            {.request = request, .gpu_models = workload.selectors.intern(table[models].text())})};

    Recorded& recorded = job.recorded;
    if (recorded.end && *recorded.end < job.submit) {
      table[deletion].fail(
          fmt::format("a time no earlier than the creation, {}", table[creation].text()));
    }
    if (has_times && !recorded.start) trace.repair(kNeverScheduled, table.place());
    if (recorded.start && recorded.end && *recorded.start > *recorded.end) {
      trace.repair(kScheduledAfterDeletion, table.place());
      recorded.start.reset();
    }
    if (recorded.start) {
      trace.add_batch_job(std::move(job), {&task, 1}, table.place(), AtTraceEnd::running);
    } else {
      job.deletion = recorded.end;
      trace.add_job_renaming(std::move(job), {&task, 1}, table.place());
    }
  }
}

}  // namespace

Format openb_format() {
  return {.name = "openb",
          .summary = "Alibaba openb v2023: pods that share GPUs",
          .layout = {.columns = {"name", "cpu_milli", "memory_mib", "num_gpu", "gpu_milli"}},
          .read = read_openb};
}

}  // namespace berth
