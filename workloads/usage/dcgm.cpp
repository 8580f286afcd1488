// SuperCloud's usage, GPU by GPU.
#include <utility>

#include "workloads/formats/format.hpp"
#include "workloads/formats/published/supercloud.hpp"
#include "workloads/usage/readers.hpp"

namespace berth {
namespace {

constexpr std::string_view kFormat = "supercloud";

constexpr Cause kNotInLog{"usage_without_job",
                          "the Slurm log has no such job, so the row has no user and no GPU model"};
constexpr Cause kNoSmUtil{"empty_avgsmutilization_pct",
                          "the row counts as an instance, and in no figure of use or waste"};
constexpr Cause kNoPeakMemory{"empty_maxgpumemoryused_bytes",
                              "the row is in no figure about memory"};

// The Slurm log's jobs without their usage; none if the input has no log.
Trace jobs_in(const Input& input) {
  const Format& format = format_named(kFormat);
  std::vector<const Member*> logs;
  for (const Member& member : input.members()) {
    if (find_header(member, format.layout).lacking.empty()) logs.push_back(&member);
  }
  if (logs.empty()) return {};
  const TraceSource source{.purpose = Purpose::analysis};
  TraceBuilder builder(source.purpose);
  format.read({source, input, logs, format.layout, /*skips_usage=*/true}, builder);
  return std::move(builder).finish(input.name());
}

}  // namespace

UsageSource stream_dcgm(const Input& input, const Member& dcgm, const UsageSink& sink) {
  const Trace log = jobs_in(input);
  const Workload& workload = log.workload;
  UsageSource source{.format = std::string(kFormat),
                     .audit = log.audit,
                     .warnings = log.warnings,
                     .instance_is = "one GPU of a job",
                     .memory_is_peak = true,
                     .models = workload.selectors,
                     .users = workload.users};
  for (NameId user = 0; user < workload.users.size(); ++user) source.owners.push_back({user});

  DcgmTable table(dcgm, workload);
  const Column seconds = table.optional_column("totalexecutiontime_sec");
  TraceBuilder audit;
  bool has_usage = false;
  while (audit.next_row(table)) {
    UsageRow row{
        .percent = table.gpu_percent(), .memory_gib = table.peak_memory_gib(), .requested = 100};
    double length = table[seconds].optional_measurement().value_or(0);
    if (const std::optional<JobId> id = table.job()) {
      const Job& job = workload.jobs()[*id];
      if (job.duration) length = to_seconds(*job.duration);
      row.model = job.recorded.gpu_model;
      row.owner = job.user;
    } else if (!workload.jobs().empty()) {
      audit.repair(kNotInLog, table.place());
    }
    if (length > 0) row.seconds = length;
    if (!row.percent) audit.repair(kNoSmUtil, table.place());
    if (!row.memory_gib) audit.repair(kNoPeakMemory, table.place());
    has_usage |= row.percent.has_value();
    sink(row);
  }
  if (!has_usage) fail_for_lack_of_usage(dcgm.name, kFormat);
  if (workload.jobs().empty()) {
    audit.warn(input.name() +
               ": found no Slurm log, so users and GPU models are not known; give the folder that "
               "holds both");
  }
  std::move(audit).hand_over(source.audit, source.warnings);
  return source;
}

}  // namespace berth
