#include "workloads/synth/dlrm.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace berth::synth {
namespace {

constexpr std::string_view kFileName = "synthetic_DLRM_trace.csv";
constexpr std::string_view kHeader =
    "instance_sn,role,app_name,cpu_request,cpu_limit,gpu_request,gpu_limit,rdma_request,rdma_limit,"
    "memory_request,memory_limit,disk_request,disk_limit,max_instance_per_node,creation_time,"
    "scheduled_time,deletion_time\n";
constexpr std::size_t kDlrmChunkBytes = std::size_t{1} << 18U;
constexpr std::int32_t kDiskRequestPercentOfLimit = 85;

// The prefix is what keeps a written file labelled as synthetic.
constexpr std::string_view kInstancePrefix = "synthetic_instance_";

std::string instance_name(std::size_t index) {
  const fmt::format_int digits(index);
  std::string name;
  name.reserve(kInstancePrefix.size() + digits.size());
  name.append(kInstancePrefix).append(digits.data(), digits.size());
  return name;
}

std::string app_name(const Replica& replica) {
  return fmt::format("synthetic_app_{}", replica.app);
}

std::optional<Time> to_time(std::optional<Seconds> seconds) {
  if (!seconds) return std::nullopt;
  return *seconds * kSecond;
}

// A replica in the terms of a workload.
struct Interned {
  NameId app;
  NameId role;
  Task task;
};

Interned intern(const Replica& replica, Workload& workload) {
  const NameId app = workload.apps.intern(app_name(replica));
  const NameId role = workload.roles.intern(replica.role->name);
  const Resources request{.cpu = replica.profile->cores * kCore,
                          .memory = static_cast<Amount>(replica.profile->memory_gib * kGiB),
                          .disk = replica.disk_gib * kGiB,
                          .gpu = replica.role->gpus * kWholeGpu,
                          .rdma = replica.profile->rdma};
  return {
      app,
      role,
      {.shape = workload.intern({.request = request, .role = role}), .max_per_node = replica.cap}};
}

// The columns from `role` to `max_instance_per_node`, each after its comma.
std::string replica_fields(const Replica& replica) {
  const Profile& profile = *replica.profile;
  return fmt::format(",{0},{1},{2},{2},{3},{3},{4},{4},{5:.1f},{5:.1f},{6}.0,{7}.0,{8}",
                     replica.role->name, app_name(replica), profile.cores, replica.role->gpus,
                     profile.rdma, profile.memory_gib, replica.disk_gib,
                     replica.disk_gib * 100 / kDiskRequestPercentOfLimit,
                     replica.cap == kNoDensityCap ? -1 : replica.cap);
}

}  // namespace

Trace synthesize_dlrm(const SynthSpec& spec) {
  const DlrmTable table = dlrm_table(spec.scale, spec.seed);
  Trace trace;
  trace.audit.rows_read = std::ssize(table.rows);
  Workload& workload = trace.workload;
  workload.reserve(table.rows.size());
  // Interned on first use, which gives the ids that a reader of the file would give.
  std::vector<std::optional<Interned>> interned(table.replicas.size());
  for (const DlrmRow& row : table.rows) {
    std::optional<Interned>& replica = interned[row.replica];
    if (!replica) replica = intern(table.replicas[row.replica], workload);
    workload.add_job({.name = instance_name(workload.jobs().size()),
                      .submit = to_time(row.creation).value_or(0),
                      .deletion = to_time(row.deletion),
                      .recorded = {.start = to_time(row.scheduled), .end = to_time(row.deletion)},
                      .app = replica->app,
                      .role = replica->role,
                      .preexisting = !row.creation},
                     {&replica->task, 1});
  }
  return trace;
}

void write_dlrm(const SynthSpec& spec, const SynthSink& sink) {
  const DlrmTable table = dlrm_table(spec.scale, spec.seed);
  std::vector<std::string> fields(table.replicas.size());
  std::ranges::transform(table.replicas, fields.begin(), replica_fields);

  std::string chunk(kHeader);
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    if (chunk.size() >= kDlrmChunkBytes) {
      sink(kFileName, chunk);
      chunk.clear();
    }
    const DlrmRow& row = table.rows[index];
    chunk.append(instance_name(index)).append(fields[row.replica]);
    for (const std::optional<Seconds>& time : {row.creation, row.scheduled, row.deletion}) {
      chunk += ',';
      if (time) chunk.append(fmt::format_int(*time).c_str()).append(".0");
    }
    chunk += '\n';
  }
  sink(kFileName, chunk);
}

}  // namespace berth::synth
