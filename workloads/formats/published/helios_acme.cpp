// SenseTime's Helios and Shanghai AI Lab's Acme traces. Their tables differ only in that Helios
// names a virtual cluster, and Acme a type of job.
#include <algorithm>
#include <utility>

#include "workloads/formats/format.hpp"

namespace berth {
namespace {

TableLayout layout_with(const char* own_column) {
  return {.columns = {"job_id", "user", own_column, "gpu_num", "cpu_num", "state", "submit_time",
                      "start_time", "end_time"}};
}

Amount total_memory(const Cell& per_pod, const Cell& pods) {
  const Amount each = per_pod.optional_amount(kInGiB).value_or(0);
  return each == 0 ? 0 : each * std::max<std::int64_t>(1, pods.integer(0, kMaxInputAmount / each));
}

// The `duration` column is not read, since in Kalos it includes the wait.
void read_helios_acme(const Reading& reading, TraceBuilder& trace) {
  Table table = reading.table();
  const auto [name, user, gpus, cpus] = table.columns("job_id", "user", "gpu_num", "cpu_num");
  const auto [state, submit, start, end] =
      table.columns("state", "submit_time", "start_time", "end_time");
  const auto [team, type, memory] = table.optional_columns("vc", "type", "mem_per_pod_GB");
  const Column nodes =
      memory.position ? table.column("node_num") : table.optional_column("node_num");
  const Column estimate = reading.estimate_column(table);

  Workload& workload = trace.workload();
  trace.reserve(table.expected_rows());
  while (trace.next_row(table)) {
    const std::string_view status = table[state].text();
    Job job{.name = std::string(table[name].name()),
            .submit = table[submit].date(),
            .estimate = table[estimate].optional_time(),
            .recorded = {.start = table[start].optional_date(),
                         .end = table[end].optional_date(),
                         .status = workload.statuses.intern(status)},
            .role = workload.roles.intern(table[type].text()),
            .user = workload.users.intern(table[user].text()),
            .team = workload.teams.intern(table[team].text())};
    trace.settle_dates(job, table[submit].text(), table.place());
    const Resources total{.cpu = table[cpus].amount(kInCores),
                          .memory = total_memory(table[memory], table[nodes]),
                          .gpu = table[gpus].amount(kInGpus)};
    trace.add_on_nodes(std::move(job), total,
                       table[nodes].optional_integer(0, kMaxInstancesPerJob).value_or(0),
                       table.place(), state_of(status));
  }
  trace.start_at_first_submission();
}

}  // namespace

Format helios_format() {
  return {.name = "helios",
          .summary = "SenseTime Helios: Slurm jobs of one of four clusters",
          .layout = layout_with("vc"),
          .read = read_helios_acme};
}

Format acme_format() {
  return {.name = "acme",
          .summary = "Shanghai AI Lab Acme: LLM development jobs of Seren or Kalos",
          .layout = layout_with("type"),
          .read = read_helios_acme};
}

}  // namespace berth
