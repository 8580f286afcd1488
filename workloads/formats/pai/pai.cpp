// Alibaba's PAI trace of 2020: tables of jobs, tasks, instances, group tags and sensor readings.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "io/tables/table.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/notation.hpp"
#include "workloads/formats/pai/join.hpp"
#include "workloads/formats/pai/tables.hpp"

namespace berth {
namespace pai {
namespace {

constexpr Unit kInCorePercent{"percent of a core", kCore / 100.0};
constexpr Unit kInGpuPercent{"percent of a GPU", kWholeGpu / 100.0};

auto periods_of(Table& table) {
  return [&table, start = table.column("start_time"), end = table.column("end_time")] {
    return Period{time_unless_0(table[start]), time_unless_0(table[end])};
  };
}

void read_jobs(Table& table, Join& join, const Reading& reading) {
  const auto [job, id, user, status] = table.columns("job_name", "inst_id", "user", "status");
  const auto period = periods_of(table);
  const Column estimate = reading.estimate_column(table);
  join.reserve(table.expected_rows());
  while (table.next()) {
    join.add(JobRow{table[job].name(), table[id].text(), table[user].text(), table[status].text(),
                    period(), table[estimate].optional_time()},
             table.place());
  }
}

void read_tasks(Table& table, Join& join) {
  const auto [job, role, instances] = table.columns("job_name", "task_name", "inst_num");
  const auto period = periods_of(table);
  const auto [cpu, memory, gpu, model] =
      table.columns("plan_cpu", "plan_mem", "plan_gpu", "gpu_type");
  while (table.next()) {
    join.add(
        TaskRow{table[job].name(), table[role].text(),
                table[instances].optional_integer(0, kMaxInstancesPerJob), period(),
                table[cpu].optional_amount(kInCorePercent), table[memory].optional_amount(kInGiB),
                table[gpu].optional_amount(kInGpuPercent), gpu_model_of(table[model].text())},
        table.place());
  }
}

void read_group_tags(Table& table, Join& join) {
  const auto [id, user, model, group, app] =
      table.columns("inst_id", "user", "gpu_type_spec", "group", "workload");
  while (table.next()) {
    join.add(GroupRow{table[id].text(), table[user].text(), gpu_model_of(table[model].text()),
                      table[group].text(), table[app].text()},
             table.place());
  }
}

void read_instances(Table& table, Join& join, void (Join::*add)(const InstanceRow&, const Place&)) {
  const auto [job, role, name, id, status] =
      table.columns("job_name", "task_name", "inst_name", "inst_id", "status");
  const auto period = periods_of(table);
  while (table.next()) {
    (join.*add)({table[job].name(), table[role].text(), table[name].text(), table[id].text(),
                 table[status].name(), period()},
                table.place());
  }
}

void read_sensors(Table& table, Join& join) {
  const Column job = table.column("job_name");
  std::array<Column, kMeasures.size()> measures;
  std::ranges::transform(kMeasures, measures.begin(),
                         [&](std::string_view name) { return table.column(name); });
  while (table.next()) {
    SensorRow row{table[job].name()};
    std::ranges::transform(measures, row.measures.begin(), [&](const Column& column) {
      return table[column].optional_measurement();
    });
    join.add(row, table.place());
  }
}

[[noreturn]] void fail_for_lack_of_tables(const Input& input, const Tables& tables) {
  std::string missing;
  std::string problems;
  for (const Kind kind : {Kind::job, Kind::task}) {
    if (tables[kind] != nullptr) continue;
    missing.append(missing.empty() ? "" : " and no ").append(schema_of(kind).name);
    problems += tables.problem(kind);
  }
  std::string_view advice = "give a folder or an archive that holds the job and the task table";
  if (tables[Kind::instance] != nullptr) {
    advice =
        "the instance table alone can be analyzed but not replayed, since requests are in the task "
        "table and submissions in the job table";
  } else if (tables[Kind::job] == nullptr && input.find(schema_of(Kind::machine).name) != nullptr) {
    advice = "pai_machine_spec lists machines, and the jobs are in the job and the task table";
  }
  throw InputError(fmt::format("{}: is part of a PAI trace, but has no {}; {}{}", input.name(),
                               missing, advice, problems));
}

void read(const Reading& reading, TraceBuilder& trace) {
  const TraceSource& source = reading.source;
  const Tables tables(reading.input);
  Join join(trace, source.purpose);
  const auto read_table = [&](Kind kind, auto read_rows, const auto&... more) {
    if (tables[kind] == nullptr) return;
    // NOLINTNEXTLINE(misc-const-correctness): read_rows changes it, unseen in a generic lambda
    Table table(*tables[kind], tables.layout(kind));
    read_rows(table, join, more...);
    trace.count_rows(table.rows_read());
  };

  using AddInstance = void (Join::*)(const InstanceRow&, const Place&);
  if (tables[Kind::job] != nullptr && tables[Kind::task] != nullptr) {
    read_table(Kind::job, read_jobs, reading);
    read_table(Kind::task, read_tasks);
    if (!join.has_tasks()) {
      throw InputError(fmt::format("{}: no task belongs to a job of {}; are they of one trace?",
                                   tables[Kind::task]->name, tables[Kind::job]->name));
    }
    read_table(Kind::instance, read_instances, AddInstance{&Join::add});
  } else if (tables[Kind::instance] != nullptr && source.purpose == Purpose::analysis &&
             !source.estimate_column) {
    read_table(Kind::instance, read_instances, &Join::add_alone);
    trace.lose_submit_times();
    trace.warn(tables[Kind::instance]->name +
               ": without both the job and the task table, jobs have no requests and count as "
               "submitted when they start, so waits are not known");
  } else {
    fail_for_lack_of_tables(reading.input, tables);
  }
  read_table(Kind::group_tag, read_group_tags);
  if (source.wants_usage()) read_table(Kind::sensor, read_sensors);
  if (const std::optional<std::string> warning = tables.warning()) trace.warn(*warning);
  std::move(join).finish();
}

}  // namespace
}  // namespace pai

Format pai_format() {
  return {.name = "pai",
          .summary = "Alibaba PAI v2020: tables of jobs, tasks and instances",
          .recognises = pai::is_part_of_trace,
          .whole_trace =
              [](auto& file) { return pai::folder_of(file, {pai::Kind::job, pai::Kind::task}); },
          .read = pai::read};
}

}  // namespace berth
