// SuperCloud's dcgm.csv, row by row: one GPU of one job each.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "workloads/formats/device_mean.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/input/detect.hpp"
#include "workloads/input/table.hpp"
#include "workloads/usage/readers.hpp"

namespace berth {
namespace {

constexpr std::string_view kFormat = "supercloud";

constexpr Cause kNoJob{"usage_without_job",
                       "the Slurm log has no such job, so the row has no user and no GPU model"};
constexpr Cause kNoUtil{"empty_avgsmutilization_pct",
                        "the row counts as an instance, and in no figure of use or waste"};
constexpr Cause kNoMemory{"empty_maxgpumemoryused_bytes", "the row is in no figure about memory"};

TableLayout layout() { return {.columns = {"id_job", "avgsmutilization_pct"}}; }

// The Slurm log's jobs without their usage; none if the input has no log.
Trace jobs_in(const Input& input) {
  const Format& format = *std::ranges::find(known_formats(), kFormat, &Format::name);
  std::vector<const Member*> logs;
  for (const Member& member : input.members()) {
    if (find_header(member, format.layout).lacking.empty()) logs.push_back(&member);
  }
  if (logs.empty()) return {};
  const TraceSource source{.purpose = Purpose::analysis};
  TraceBuilder builder(source.purpose);
  format.read({.source = source, .input = input, .members = logs, .skips_usage = true}, builder);
  return std::move(builder).finish(input.name());
}

// A requeued job has a row for each run, named ID#2 and so on, and the one that completed counts.
std::unordered_map<std::string_view, JobId> by_id(const Workload& workload) {
  std::unordered_map<std::string_view, JobId> jobs;
  for (JobId id = 0; const Job& job : workload.jobs()) {
    JobId& known =
        jobs.emplace(std::string_view(job.name).substr(0, job.name.find('#')), id).first->second;
    if (workload.statuses[job.recorded.status] == "COMPLETED") known = id;
    ++id;
  }
  return jobs;
}

}  // namespace

const Member* find_dcgm(const Input& input) {
  if (const Member* named = input.find("dcgm.csv")) return named;
  const auto found = std::ranges::find_if(input.members(), [](const Member& member) {
    return find_header(member, layout()).lacking.empty();
  });
  return found != input.members().end() ? &*found : nullptr;
}

UsageSource stream_dcgm(const Input& input, const Member& dcgm, const UsageSink& sink) {
  constexpr double kBytesInAGiB = 1 << 30;
  const Trace log = jobs_in(input);
  const Workload& workload = log.workload;
  const auto jobs = by_id(workload);
  UsageSource source{.format = std::string(kFormat),
                     .audit = log.audit,
                     .warnings = log.warnings,
                     .instance_is = "one GPU of a job",
                     .memory_is_peak = true,
                     .models = workload.selectors,
                     .users = workload.users};
  for (NameId user = 0; user < workload.users.size(); ++user) source.owners.push_back({user});

  Table table(dcgm, layout());
  const Column id = table.column("id_job");
  const Column percent = table.column("avgsmutilization_pct");
  const Column bytes = table.optional_column("maxgpumemoryused_bytes");
  const Column seconds = table.optional_column("totalexecutiontime_sec");
  TraceBuilder audit;
  bool has_usage = false;
  while (table.next()) {
    UsageRow row{.percent = optional_measurement(table[percent]),
                 .memory_gib = optional_measurement(table[bytes]),
                 .requested = 100};
    if (row.memory_gib) *row.memory_gib /= kBytesInAGiB;
    double length = optional_measurement(table[seconds]).value_or(0);
    if (const auto found = jobs.find(std::to_string(table[id].integer())); found != jobs.end()) {
      const Job& job = workload.jobs()[found->second];
      if (job.duration) length = to_seconds(*job.duration);
      row.model = job.recorded.gpu_model;
      row.owner = job.user;
    } else if (!jobs.empty()) {
      audit.repair(kNoJob, table.place());
    }
    if (length > 0) row.seconds = length;
    if (!row.percent) audit.repair(kNoUtil, table.place());
    if (!row.memory_gib) audit.repair(kNoMemory, table.place());
    has_usage |= row.percent.has_value();
    sink(row);
  }
  if (!has_usage) fail_for_lack_of_usage(dcgm.name, kFormat);
  audit.count_rows(table.rows_read());
  if (jobs.empty()) {
    audit.warn(input.name() +
               ": found no Slurm log, so users and GPU models are not known; give the folder that "
               "holds both");
  }
  take_audit(source, std::move(audit));
  return source;
}

}  // namespace berth
