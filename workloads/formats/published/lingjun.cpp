// Alibaba's Lingjun trace of 2023: job.csv has the times, and worker.csv the requests.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "io/tables/json.hpp"
#include "io/values/number.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/notation.hpp"

namespace berth {
namespace {

constexpr Cause kRestarted{"restarted_worker",
                           "the worker's name stands again in its job, so it counts once"};
constexpr Cause kEmptyResources{"worker_without_request", "the worker's RES is empty"};
constexpr Cause kOrphan{"worker_without_job", "the worker's job is not in the job table"};
constexpr Cause kStartOfWorkers{
    "start_from_workers",
    "the job starts before it is submitted, so the start of its first worker is used"};

TableLayout worker_layout() { return {.columns = {"job_name", "worker_name", "RES"}}; }

struct Worker {
  std::string kind;
  Resources request;
};

// The workers of one job.
struct WorkerGang {
  std::map<std::string, Worker> by_name{};
  std::optional<Time> start{};
  Place place{};
  bool has_job = false;
};

using Gangs = std::map<std::string, WorkerGang, std::less<>>;

const Member& worker_table(const Reading& reading) {
  for (const Member& member : reading.input.members()) {
    if (find_header(member, worker_layout()).lacking.empty()) return member;
  }
  if (const Member* named = reading.input.find("worker.csv")) return *named;
  Place{reading.only_member().name}.fail(
      "found no worker.csv, which holds the requests; name the folder or archive that has both");
}

// Rounded up, as Kubernetes does with a request.
Amount amount_of(const Cell& cell, double scale) {
  constexpr double kRoundingError = 1e-7;
  if (cell.missing()) return 0;
  const std::optional<double> quantity = parse_kubernetes_quantity(cell.text());
  if (!quantity || *quantity * scale > kMaxInputAmount)
    cell.fail("a Kubernetes quantity within the limits, such as 8, 500m or 64Gi");
  return static_cast<Amount>(std::ceil(*quantity * scale - kRoundingError));
}

// RDMA is not read: the trace does not say what its nodes have, so no fleet could be held to it.
Resources request_of(const Json& resources) {
  return {.cpu = amount_of(resources.cell("cpu"), kCore),
          .memory = amount_of(resources.cell("memory"), 1 / kBytesPerMiB),
          .gpu = amount_of(resources.cell("nvidia.com/gpu"), kWholeGpu)};
}

Gangs read_workers(const Member& member, TraceBuilder& trace) {
  Table table(member, worker_layout());
  const auto [job, name, resources] = table.columns("job_name", "worker_name", "RES");
  const Column kind = table.optional_column("replica_type");
  const Column running = table.optional_column("gmt_pod_running");

  Gangs gangs;
  while (trace.next_row(table)) {
    const Json request = parse_json(table[resources], table.place());
    if (request.children().empty()) {
      trace.leave_out(kEmptyResources, table.place());
      continue;
    }
    WorkerGang& gang = gangs[std::string(table[job].name())];
    if (gang.by_name.empty()) gang.place = table.place();
    if (!table[running].missing())
      gang.start = std::min(trace.settled(table[running]), gang.start.value_or(kForever));
    Worker worker{std::string(table[kind].text()), request_of(request)};
    if (!gang.by_name.insert_or_assign(std::string(table[name].name()), std::move(worker)).second)
      trace.repair(kRestarted, table.place());
  }
  return gangs;
}

std::vector<Task> tasks_of(const WorkerGang& gang, Workload& workload) {
  std::map<std::pair<std::string_view, Resources>, std::int32_t> counts;
  for (const auto& [name, worker] : gang.by_name) ++counts[{worker.kind, worker.request}];
  std::vector<Task> tasks;
  tasks.reserve(counts.size());
  for (const auto& [kind, count] : counts)
    tasks.push_back({workload.intern({.request = kind.second}), count});
  return tasks;
}

Cell either(const Cell& first, const Cell& second) {
  return first.missing() && !second.missing() ? second : first;
}

void read_lingjun(const Reading& reading, TraceBuilder& trace) {
  Table table = reading.table();
  const auto [name, status, submitted] = table.columns("job_name", "status", "gmt_job_submitted");
  const auto [running, stopped, finished] =
      table.columns("gmt_job_running", "gmt_job_stopped", "gmt_job_finished");
  const auto [created, kind, model, user] =
      table.optional_columns("gmt_created", "kind", "model", "user_id");
  const auto [workspace, priority, limit] =
      table.optional_columns("workspace_id", "priority", "job_max_running_time_minutes");
  const Column estimate = reading.estimate_column(table);

  Gangs gangs = read_workers(worker_table(reading), trace);
  Workload& workload = trace.workload();
  while (trace.next_row(table)) {
    const std::string_view trained = table[model].text();
    const Cell submit = either(table[submitted], table[created]);
    Job job{.name = std::string(table[name].name()),
            .submit = submit.date(),
            .estimate = table[estimate].optional_time(),
            .recorded = {.start = table[running].optional_date(),
                         .end = either(table[finished], table[stopped]).optional_date(),
                         .status = workload.statuses.intern(table[status].text())},
            .role = workload.roles.intern(table[kind].text()),
            .user = workload.users.intern(table[user].text()),
            .group = workload.groups.intern(trained == "unknown" ? "" : trained),
            .team = workload.teams.intern(table[workspace].text()),
            .priority = priority_in(table[priority])};
    if (table[limit].optional_number() > 0) job.time_limit = table[limit].time(kInMinutes);
    trace.settle_dates(job, submit.text(), table.place());
    const AtTraceEnd state = state_of(table[status].text());

    const auto found = gangs.find(job.name);
    if (found == gangs.end()) {
      trace.add_totals(std::move(job), std::nullopt, table.place(), state);
      continue;
    }
    WorkerGang& gang = found->second;
    gang.has_job = true;
    if (job.recorded.start && job.recorded.start < job.submit && gang.start >= job.submit) {
      trace.repair(kStartOfWorkers, table.place());
      job.recorded.start = gang.start;
    }
    trace.add_batch_job(std::move(job), tasks_of(gang, workload), table.place(), state);
  }
  for (const auto& [job, gang] : gangs) {
    if (!gang.has_job) trace.leave_out(kOrphan, gang.place, std::ssize(gang.by_name));
  }
  trace.start_at_first_submission();
}

}  // namespace

Format lingjun_format() {
  return {.name = "lingjun",
          .summary = "Alibaba Lingjun 2023 (Crux): gangs of training workers",
          .layout = {.columns = {"job_name", "status", "gmt_job_submitted", "gmt_job_running",
                                 "gmt_job_stopped", "gmt_job_finished"}},
          .read = read_lingjun};
}

}  // namespace berth
