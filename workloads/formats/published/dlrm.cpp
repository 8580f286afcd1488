// Alibaba's DLRM serving trace of 2025: a row for each instance of a long-running service.
#include <utility>

#include <fmt/core.h>

#include "io/tables/table.hpp"
#include "workloads/formats/format.hpp"

namespace berth {
namespace {

constexpr Unit kInRnicPercent{"percent of one RNIC", 1};

constexpr Cause kScheduledEarly{
    "scheduled_before_creation",
    "the scheduled time is before the creation, so the recorded start was dropped"};
constexpr Cause kScheduledLate{
    "scheduled_after_deletion",
    "the scheduled time is after the deletion, so the recorded start was dropped"};

constexpr Cause kCapWithoutApp{"cap_without_app",
                               "there is a density cap but no app name, so the cap has no effect"};

std::string_view role_of(const Cell& cell) {
  const std::string_view role = cell.name();
  if (equal_ignoring_case(role, "CN")) return "CN";
  return equal_ignoring_case(role, "HN") ? "HN" : role;
}

std::int32_t density_cap(const Cell& cell) {
  const std::int64_t cap = cell.optional_integer(-1, kNoDensityCap).value_or(-1);
  if (cap == 0) cell.fail("a cap of 1 or more, or -1 for none");
  return cap < 0 ? kNoDensityCap : static_cast<std::int32_t>(cap);
}

void read_dlrm(const Reading& reading, TraceBuilder& trace) {
  Table table = reading.table();
  const auto [name, role, app, cpu] =
      table.columns("instance_sn", "role", "app_name", "cpu_request");
  const auto [gpu, rdma, memory, disk] =
      table.columns("gpu_request", "rdma_request", "memory_request", "disk_request");
  const auto [cap, creation, scheduled, deletion] =
      table.columns("max_instance_per_node", "creation_time", "scheduled_time", "deletion_time");
  const Column estimate = reading.estimate_column(table);

  Workload& workload = trace.workload();
  trace.reserve(table.expected_rows());
  while (trace.next_row(table)) {
    const std::optional<Time> created = table[creation].optional_time();
    Job job{.name = std::string(table[name].name()),
            .submit = created.value_or(0),
            .deletion = table[deletion].optional_time(),
            .estimate = table[estimate].optional_time(),
            .app = workload.apps.intern(table[app].text()),
            .role = workload.roles.intern(role_of(table[role])),
            .preexisting = !created};
    if (job.deletion && *job.deletion < job.submit) {
      table[deletion].fail(
          fmt::format("a time no earlier than the creation, {}", table[creation].text()));
    }

    job.recorded.end = job.deletion;
    const std::optional<Time> start = table[scheduled].optional_time();
    if (start && *start < job.submit) {
      trace.repair(kScheduledEarly, table.place());
    } else if (start && job.deletion && *start > *job.deletion) {
      trace.repair(kScheduledLate, table.place());
    } else {
      job.recorded.start = start;
    }

    const Resources request{.cpu = table[cpu].amount(kInCores),
                            .memory = table[memory].amount(kInGiB),
                            .disk = table[disk].amount(kInGiB),
                            .gpu = table[gpu].amount(kInGpus),
                            .rdma = table[rdma].amount(kInRnicPercent)};
    const Task task{.shape = workload.intern({.request = request, .role = job.role}),
                    .max_per_node = density_cap(table[cap])};
    if (job.app == kNoName && task.max_per_node != kNoDensityCap)
      trace.repair(kCapWithoutApp, table.place());
    trace.add_job(std::move(job), {&task, 1}, table.place());
  }
}

}  // namespace

Format dlrm_format() {
  return {.name = "dlrm",
          .summary = "Alibaba DLRM v2025: instances of inference services",
          .layout = {.columns = {"instance_sn", "role", "app_name", "cpu_request", "gpu_request",
                                 "rdma_request", "memory_request", "disk_request",
                                 "max_instance_per_node", "creation_time", "scheduled_time",
                                 "deletion_time"}},
          .read = read_dlrm};
}

}  // namespace berth
