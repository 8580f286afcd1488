// SenseTime's Helios and Shanghai AI Lab's Acme traces. Their tables differ only in that Helios
// names a virtual cluster, and Acme a type of job.
#include <algorithm>

#include "workloads/formats/estimates.hpp"
#include "workloads/formats/totals.hpp"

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
void read_helios_acme(const Reading& reading, TraceBuilder& trace, const TableLayout& layout) {
  Table table(reading.only_member(), layout);
  const Column name = table.column("job_id");
  const Column user = table.column("user");
  const Column gpus = table.column("gpu_num");
  const Column cpus = table.column("cpu_num");
  const Column state = table.column("state");
  const Column submit = table.column("submit_time");
  const Column start = table.column("start_time");
  const Column end = table.column("end_time");
  const Column team = table.optional_column("vc");
  const Column type = table.optional_column("type");
  const Column memory = table.optional_column("mem_per_pod_GB");
  const Column pods = memory.position ? table.column("node_num") : Column();
  const Column estimate = estimate_column(reading.source, table);

  Workload& workload = trace.workload();
  trace.reserve(table.expected_rows());
  while (table.next()) {
    const std::string_view status = table[state].text();
    totals::add_job(trace,
                    {.name = std::string(table[name].name()),
                     .submit = table[submit].date(),
                     .estimate = table[estimate].optional_time(),
                     .recorded = {.start = table[start].optional_date(),
                                  .end = table[end].optional_date(),
                                  .status = workload.statuses.intern(status)},
                     .role = workload.roles.intern(table[type].text()),
                     .user = workload.users.intern(table[user].text()),
                     .team = workload.teams.intern(table[team].text())},
                    {.cpu = table[cpus].amount(kInCores),
                     .memory = total_memory(table[memory], table[pods]),
                     .gpu = table[gpus].amount(kInGpus)},
                    table.place(), totals::state_of(status));
  }
  trace.count_rows(table.rows_read());
  trace.start_at_first_submission();
}

}  // namespace

Format helios_format() {
  return {.name = "helios",
          .summary = "SenseTime Helios: Slurm jobs of one of four clusters",
          .layout = layout_with("vc"),
          .read = [](const Reading& reading, TraceBuilder& trace) {
            read_helios_acme(reading, trace, layout_with("vc"));
          }};
}

Format acme_format() {
  return {.name = "acme",
          .summary = "Shanghai AI Lab Acme: LLM development jobs of Seren or Kalos",
          .layout = layout_with("type"),
          .read = [](const Reading& reading, TraceBuilder& trace) {
            read_helios_acme(reading, trace, layout_with("type"));
          }};
}

}  // namespace berth
