// The two inputs of the simulator that Alibaba published with its PAI trace: a row for each job.
#include <utility>

#include "io/tables/table.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/pai/tables.hpp"

namespace berth {
namespace {

constexpr Cause kEmptyRequest{"empty_request", "num_cpu or num_gpu is empty, so it counts as 0"};

void read_pai_100k(const Reading& reading, TraceBuilder& trace) {
  Table table = reading.table();
  const auto [name, submit, duration] = table.columns("job_id", "submit_time", "duration");
  const auto [cpu, gpu, model] = table.columns("num_cpu", "num_gpu", "gpu_type");
  const auto [instances, user, group, wait] =
      table.optional_columns("num_inst", "user", "group", "wait_time");
  const Column estimate = reading.estimate_column(table);

  Workload& workload = trace.workload();
  trace.reserve(table.expected_rows());
  while (trace.next_row(table)) {
    if (table[model].missing() && names_a_row_of_sums(table[name].text()))
      table[name].fail("a job; remove the row of totals");
    const Time run_time = table[duration].time();
    Job job{.name = std::string(table[name].name()),
            .submit = table[submit].time(),
            .duration = run_time,
            .estimate = table[estimate].optional_time(),
            .recorded = {.gpu_model =
                             workload.selectors.intern(pai::gpu_model_of(table[model].text()))},
            .user = workload.users.intern(table[user].text()),
            .group = workload.groups.intern(table[group].text()),
            .totals_only = !instances.position};
    if (const std::optional<Time> waited = table[wait].optional_time()) {
      job.recorded.start = job.submit + *waited;
      job.recorded.end = job.submit + *waited + run_time;
    }

    if (table[cpu].missing() || table[gpu].missing()) trace.repair(kEmptyRequest, table.place());
    const Resources request{.cpu = table[cpu].optional_amount(kInCores).value_or(0),
                            .gpu = table[gpu].optional_amount(kInGpus).value_or(0)};
    Task task{.shape = workload.intern({.request = request})};
    if (!job.totals_only)
      task.count = static_cast<std::int32_t>(table[instances].integer(1, kMaxInstancesPerJob));
    trace.add_batch_job(std::move(job), {&task, 1}, table.place());
  }
}

}  // namespace

Format pai_100k_format() {
  return {.name = "pai-100k",
          .summary = "Alibaba PAI v2020: the job lists of the publisher's simulator",
          .layout = {.columns = {"job_id", "submit_time", "duration", "num_cpu", "num_gpu",
                                 "gpu_type"}},
          .read = read_pai_100k};
}

}  // namespace berth
