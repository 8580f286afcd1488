// A run's jobs.csv as a trace, so that it can be mined like one.
#include <algorithm>
#include <utility>

#include "experiments/studies/findings.hpp"
#include "io/files/input.hpp"
#include "io/tables/table.hpp"
#include "run/stored_run.hpp"
#include "workloads/formats/builder.hpp"

namespace berth::mining {
namespace {

namespace fs = std::filesystem;

// A job's start is put after all of its waiting. One that never started waited until it was
// cancelled, or else until the run ended.
std::vector<TracePart> read_jobs(Table& table, TraceBuilder& trace) {
  constexpr std::int64_t kMaxPriority = std::numeric_limits<std::int32_t>::max();
  const auto [name, app, role, user, state, preexisting, submit, start, end, blocked_by, attempts] =
      std::apply([&](auto... names) { return std::array{table.column(names)...}; },
                 std::tuple("job", "app", "role", "user", "state", "preexisting", "submit", "start",
                            "end", "blocked_by", "attempts"));
  const PerResource<Column> amounts{table.column("cpu_milli"), table.column("memory_mib"),
                                    table.column("disk_mib"), table.column("gpu_milli"),
                                    table.column("rdma_percent")};
  const Column part = table.optional_column("workload");
  const Column priority = table.optional_column("priority");
  // Format 1 has none of these.
  const auto [eligible, team, group, partition, qos] =
      std::apply([&](auto... names) { return std::array{table.optional_column(names)...}; },
                 std::tuple("eligible", "team", "group", "partition", "qos"));
  const Column wait = table.optional_column("wait");
  Workload& workload = trace.workload();
  std::vector<TracePart> parts;
  std::vector<JobId> waiting;
  Time last = 0;
  while (table.next()) {
    Job job{.name = std::string(table[name].as_written()),
            .submit = table[submit].time(),
            .recorded = {.start = table[start].optional_time(),
                         .status = workload.statuses.intern(table[blocked_by].text())},
            .app = workload.apps.intern(table[app].as_written()),
            .role = workload.roles.intern(table[role].as_written()),
            .user = workload.users.intern(table[user].as_written()),
            .group = workload.groups.intern(table[group].as_written()),
            .team = workload.teams.intern(table[team].as_written()),
            .partition = workload.partitions.intern(table[partition].as_written()),
            .qos = workload.qos_levels.intern(table[qos].as_written()),
            .priority = static_cast<std::int32_t>(
                table[priority].optional_integer(-kMaxPriority - 1, kMaxPriority).value_or(0)),
            .preexisting = table[preexisting].integer(0, 1) == 1};
    job.held = std::max<Time>(table[eligible].optional_time().value_or(0) - job.submit, 0);
    if (const std::optional<Time> waited = table[wait].optional_time())
      job.recorded.start = job.eligible() + *waited;
    const std::optional<Time> ended = table[end].optional_time();
    last = std::max({last, job.eligible(), job.recorded.start.value_or(0), ended.value_or(0)});
    const std::string_view outcome = table[state].name();
    if (outcome == "finished") job.recorded.end = ended;
    if (outcome == "cancelled" && !job.recorded.start) job.recorded.start = ended;
    const bool is_waiting = !job.recorded.start;
    Shape shape;
    for (const Resource resource : kResources)
      shape.request[resource] = std::min(table[amounts[resource]].integer(), kMaxInputAmount);
    const Task task{workload.intern(shape)};
    const JobId id = trace.add_job_renaming(std::move(job), {&task, 1}, table.place());
    trace.detail(id).attempts = static_cast<std::int32_t>(table[attempts].integer(0, kMaxPriority));
    if (is_waiting) waiting.push_back(id);
    if (const std::string_view own = table[part].as_written(); !own.empty()) {
      if (parts.empty() || parts.back().name != own) parts.push_back({std::string(own), id});
      parts.back().end_job = id + 1;
    }
  }
  for (const JobId id : waiting) workload.edit_job(id).recorded.start = last;
  return parts;
}

}  // namespace

Trace read_run(const fs::path& folder) {
  check_run_folder(folder);
  const Input input(folder / "jobs.csv", Hashing::off);
  Table table(input.members().front(), {.columns = {"job", "state"}});
  TraceBuilder builder(Purpose::analysis);
  std::vector<TracePart> parts = read_jobs(table, builder);
  Trace trace = std::move(builder).finish(input.name());
  trace.format = kRunFormat;
  trace.parts = std::move(parts);
  if (stored_format(folder) == 1) {
    trace.warnings.emplace_back(
        "the folder is of format 1, whose waits leave out the time after evictions and count from "
        "submission; `berth run` on its scenario.yaml gives the present ones");
  }
  // In a list of workloads, the prefix of a synthetic job follows its workload's name.
  trace.synthetic |= std::ranges::any_of(trace.workload.jobs(), [](const Job& job) {
    return job.name.find("/synthetic_") != std::string::npos;
  });
  return trace;
}

}  // namespace berth::mining
