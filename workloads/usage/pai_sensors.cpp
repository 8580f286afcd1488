// PAI's sensor table, row by row. Only the keys of the other tables are held in memory.
#include <algorithm>
#include <future>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "io/tables/table.hpp"
#include "workloads/fleets/builder.hpp"
#include "workloads/formats/pai/join.hpp"
#include "workloads/formats/pai/tables.hpp"
#include "workloads/usage/readers.hpp"

namespace berth {
namespace {

using namespace pai;

constexpr Cause kRepeatedTask{"repeated_task",
                              "an earlier row has this job_name and task_name, and counts instead"};
constexpr Cause kNoTask{"sensor_row_without_task",
                        "no task has this job_name and task_name, so the row has no request and no "
                        "duration"};
constexpr Cause kNoUtil{"empty_gpu_wrk_util",
                        "the row counts as an instance, and in no figure of use or waste"};
constexpr Cause kNoMemory{"empty_avg_gpu_wrk_mem", "the row is in no figure about memory"};

// Whose each job is.
class Owners {
 public:
  explicit Owners(const Tables& tables) {
    if (const Member* member = tables[Kind::group_tag])
      read_tags(Table(*member, tables.layout(Kind::group_tag)));
    if (const Member* member = tables[Kind::job])
      read_jobs(Table(*member, tables.layout(Kind::job)));
  }

  // `id` is the sensor row's inst_id, which leads to the group tag without a job table.
  UsageSource::Owner of(std::string_view job, std::string_view id) {
    const auto number = names_.find(job);
    const UsageSource::Owner owner = number ? of_job_[*number] : UsageSource::Owner();
    return owner.group == kNoName ? tagged(id, owner.user) : owner;
  }

  NameTable users, groups;
  TraceBuilder audit;

 private:
  UsageSource::Owner tagged(std::string_view id, NameId user) {
    const auto number = ids_.find(id);
    if (!number) return {user};
    return {user != kNoName ? user : of_tag_[*number].user, of_tag_[*number].group};
  }

  void read_tags(Table&& table) {
    const Column id = table.column("inst_id");
    const Column user = table.optional_column("user");
    const Column group = table.column("group");
    ids_.reserve(table.expected_rows(), kJobIdLength);
    while (audit.next_row(table)) {
      if (table[id].missing()) continue;
      if (!ids_.add(table[id].text())) {
        audit.leave_out(kRepeatedTag, table.place());
        continue;
      }
      of_tag_.push_back({users.intern(table[user].text()), groups.intern(table[group].text())});
    }
  }

  void read_jobs(Table&& table) {
    const Column job = table.column("job_name");
    const Column id = table.optional_column("inst_id");
    const Column user = table.column("user");
    names_.reserve(table.expected_rows(), kJobNameLength);
    while (audit.next_row(table)) {
      if (!names_.add(table[job].name())) {
        audit.leave_out(kRepeatedJob, table.place());
        continue;
      }
      of_job_.push_back(tagged(table[id].text(), users.intern(table[user].text())));
    }
  }

  KeyIndex ids_;
  KeyIndex names_;
  std::vector<UsageSource::Owner> of_tag_;
  std::vector<UsageSource::Owner> of_job_;
};

class SensorReader {
 public:
  void read_machines(Table&& table) {
    const auto [machine, model, gpus] = table.columns("machine", "gpu_type", "cap_gpu");
    while (audit_.next_row(table)) {
      if (!machines_.add(table[machine].name())) continue;
      const std::string_view name = gpu_model_of(table[model].text());
      model_of_machine_.push_back(source_.models.intern(name));
      if (const std::int32_t devices = devices_in(table[gpus]); devices > 0)
        source_.gpus_by_model[std::string(name)] += devices;
      ++source_.machines;
    }
  }

  void read_tasks(Table&& table) {
    constexpr std::size_t kUsualKeyLength = kJobNameLength + 12;
    const auto [job, role, start, end, gpu] =
        table.columns("job_name", "task_name", "start_time", "end_time", "plan_gpu");
    const Column model = table.optional_column("gpu_type");
    keys_.reserve(table.expected_rows(), kUsualKeyLength);
    tasks_.reserve(table.expected_rows());
    while (audit_.next_row(table)) {
      if (!keys_.add(key_of(table[job].name(), table[role].text()))) {
        audit_.leave_out(kRepeatedTask, table.place());
        continue;
      }
      tasks_.push_back({.requested = table[gpu].optional_measurement().value_or(kNone),
                        .seconds = seconds_between(table[start], table[end]),
                        .model = source_.models.intern(gpu_model_of(table[model].text()))});
    }
    listed_tasks_ = tasks_.size();
  }

  // Returns whether any row has a utilisation.
  bool read_sensors(Table&& table, const UsageSink& sink) {
    const Column job = table.column("job_name");
    const Column role = table.column("task_name");
    const Column id = table.optional_column("inst_id");
    const Column machine = table.optional_column("machine");
    const Column percent = table.column("gpu_wrk_util");
    const Column memory = table.column("avg_gpu_wrk_mem");
    bool has_usage = false;
    while (audit_.next_row(table)) {
      const std::uint32_t number = task_of(table[job].text(), table[role].text());
      const TaskFacts& task = tasks_[number];
      if (names_a_row_of_sums(table[job].text()))
        table[job].fail("a job's name; remove the row if it sums the others");
      if (task.owner == kNoOwner) meet(number, table[job].text(), table[id].text());
      const UsageRow row{
          .percent = table[percent].optional_measurement(),
          .memory_gib = table[memory].optional_measurement(),
          .requested = known(task.requested),
          .seconds = known(task.seconds),
          .model = task.model != kNoName ? task.model : model_on(table[machine].text()),
          .owner = task.owner};
      if (number >= listed_tasks_) audit_.repair(kNoTask, table.place());
      if (!row.percent) audit_.repair(kNoUtil, table.place());
      if (!row.memory_gib) audit_.repair(kNoMemory, table.place());
      has_usage |= row.percent.has_value();
      sink(row);
    }
    return has_usage;
  }

  // Rows without a task are then not worth a warning of their own.
  void do_without_tasks(std::string warning) {
    listed_tasks_ = std::numeric_limits<std::size_t>::max();
    audit_.warn(std::move(warning));
  }

  UsageSource finish(Owners owners) && {
    source_.owners.reserve(measured_.size());
    for (std::size_t from = 0; const Measured& task : measured_) {
      source_.owners.push_back(owners.of(keys_[task.number].substr(0, task.job_length),
                                         std::string_view(job_ids_).substr(from, task.id_length)));
      from += task.id_length;
    }
    source_.users = std::move(owners.users);
    source_.groups = std::move(owners.groups);
    std::move(audit_).hand_over(source_.audit, source_.warnings);
    std::move(owners.audit).hand_over(source_.audit, source_.warnings);
    return std::move(source_);
  }

 private:
  // Optionals would double the size of a million tasks.
  static constexpr double kNone = -1;
  static constexpr std::uint32_t kNoOwner = std::numeric_limits<std::uint32_t>::max();

  struct TaskFacts {
    double requested = kNone;
    double seconds = kNone;
    NameId model = kNoName;
    std::uint32_t owner = kNoOwner;
  };

  // A task that has sensor rows.
  struct Measured {
    std::uint32_t number;
    std::uint32_t job_length;
    std::uint32_t id_length;
  };

  static std::optional<double> known(double value) {
    return value >= 0 ? std::optional(value) : std::nullopt;
  }

  static double seconds_between(const Cell& start, const Cell& end) {
    const double from = start.optional_number().value_or(0);
    const double to = end.optional_number().value_or(0);
    if (to > to_seconds(kMaxInputTime)) end.fail("a number of seconds, at most 1e10");
    return from > 0 && to > from ? to - from : kNone;
  }

  std::string_view key_of(std::string_view job, std::string_view role) {
    return key_.assign(job).append(1, '\0').append(role);
  }

  std::uint32_t task_of(std::string_view job, std::string_view role) {
    if (const auto number = keys_.find(key_of(job, role))) return *number;
    keys_.add(key_);
    tasks_.emplace_back();
    return static_cast<std::uint32_t>(tasks_.size() - 1);
  }

  void meet(std::uint32_t number, std::string_view job, std::string_view id) {
    tasks_[number].owner = static_cast<std::uint32_t>(measured_.size());
    measured_.push_back(
        {number, static_cast<std::uint32_t>(job.size()), static_cast<std::uint32_t>(id.size())});
    job_ids_ += id;
    source_.synthetic &= job.starts_with("synthetic_");
  }

  NameId model_on(std::string_view machine) {
    const auto number = machines_.find(machine);
    return number ? model_of_machine_[*number] : kNoName;
  }

  UsageSource source_{.format = "pai",
                      .synthetic = true,
                      .instance_is = "a row of the sensor table",
                      .is_sensor_table = true};
  TraceBuilder audit_;
  KeyIndex machines_;
  std::vector<NameId> model_of_machine_;
  KeyIndex keys_;
  std::vector<TaskFacts> tasks_;  // those of the task table, and then those that it lacks
  std::size_t listed_tasks_ = 0;
  std::vector<Measured> measured_;
  std::string job_ids_;  // of those, end to end
  std::string key_;
};

// The files of one archive share its reader.
bool lie_apart(const Tables& tables, const Member* machines) {
  const std::array others{tables[Kind::task], tables[Kind::sensor], machines};
  return std::ranges::none_of(
      std::array{tables[Kind::job], tables[Kind::group_tag]}, [&](const Member* one) {
        return std::ranges::any_of(others, [&](const Member* other) {
          return one != nullptr && other != nullptr && one->file == other->file;
        });
      });
}

}  // namespace

UsageSource stream_pai_sensors(const Input& input, bool in_parallel, const UsageSink& sink) {
  const Tables tables(input);
  const Member* sensors = tables[Kind::sensor];
  if (sensors == nullptr)
    throw InputError(input.name() + ": " + lack_of_usage("pai") + tables.problem(Kind::sensor));
  const Member* machines = input.find(schema_of(Kind::machine).name);
  if (machines != nullptr && !machines->problem.empty()) machines = nullptr;

  std::future<Owners> owners = std::async(
      in_parallel && lie_apart(tables, machines) ? std::launch::async : std::launch::deferred,
      [&] { return Owners(tables); });
  SensorReader reader;
  if (machines != nullptr) reader.read_machines(Table(*machines, tables.layout(Kind::machine)));
  if (const Member* tasks = tables[Kind::task]) {
    reader.read_tasks(Table(*tasks, tables.layout(Kind::task)));
  } else {
    reader.do_without_tasks(
        fmt::format("{}: found no pai_task_table, so requests, durations and cost are not known",
                    input.name()));
  }
  if (!reader.read_sensors(Table(*sensors, tables.layout(Kind::sensor)), sink))
    fail_for_lack_of_usage(sensors->name, "pai");
  UsageSource source = std::move(reader).finish(owners.get());
  if (std::optional<std::string> warning = tables.warning()) source.warnings.push_back(*warning);
  return source;
}

}  // namespace berth
