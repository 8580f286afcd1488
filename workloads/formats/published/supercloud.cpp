// MIT SuperCloud: the job table of Slurm's database, in either of its two releases, and dcgm.csv.
#include "workloads/formats/published/supercloud.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <string>
#include <utility>

#include "workloads/formats/format.hpp"
#include "workloads/formats/instances.hpp"
#include "workloads/formats/notation.hpp"
#include "workloads/formats/published/device_mean.hpp"

namespace berth {
namespace {

constexpr Unit kInMegabytes{"MB", 1};  // Slurm's MB are MiB

constexpr Cause kRoundedMemory{
    "memory_unknown", "the memory request was rounded beyond recovery, so the job asks for none"};
constexpr Cause kUsageWithoutJob{"usage_without_job",
                                 "the measurement belongs to no job that was kept"};

std::string_view status_of(const Cell& cell) {
  constexpr std::array<std::string_view, 12> kStates{
      "PENDING", "RUNNING",   "SUSPENDED", "COMPLETED", "CANCELLED", "FAILED",
      "TIMEOUT", "NODE_FAIL", "PREEMPTED", "BOOT_FAIL", "DEADLINE",  "OUT_OF_MEMORY"};
  constexpr std::size_t kRequeued = 1024;
  constexpr std::size_t kWithoutFlags = 0xff;
  const auto state = static_cast<std::size_t>(cell.integer());
  if (state == kRequeued) return "REQUEUED";
  return (state & kWithoutFlags) < kStates.size() ? kStates[state & kWithoutFlags] : cell.text();
}

// A list of trackable resources, such as "1=20,2=170000,4=1,1002=2".
struct Tres {
  std::optional<Amount> cpu{};
  std::optional<Amount> memory{};
  std::optional<std::int64_t> nodes{};
  Amount gpu = 0;
  std::string_view gpu_model{};
};

Tres tres_of(const Cell& cell) {
  Tres tres;
  for_each_piece(cell.text(), ',', [&](std::string_view item) {
    const auto [id, amount] = cut_at(item, '=');
    if (id == item) cell.fail("a list such as 1=20,2=170000,4=1");
    const std::string_view key = trimmed(id);
    const Cell value = cell.part(trimmed(amount));
    if (key == "1") {
      tres.cpu = value.amount(kInCores);
    } else if (key == "2") {
      tres.memory = value.amount(kInMegabytes);
    } else if (key == "4") {
      tres.nodes = value.integer(0, kMaxInstancesPerJob);
    } else if (key == "1001" || key == "1002") {
      const Amount gpus = value.amount(kInGpus);
      if (gpus > 0) tres.gpu_model = key == "1001" ? "Tesla" : "Volta";
      tres.gpu = std::min(tres.gpu + gpus, kMaxInputAmount);
    }
  });
  return tres;
}

// `mem_req` is for each node, or for each CPU if bit 63 is set. As a floating-point number, a value
// with that bit has lost its other bits.
std::optional<Amount> memory_of(const Cell& cell, std::int64_t cpus, std::int64_t nodes) {
  constexpr std::uint64_t kPerCpu = std::uint64_t{1} << 63;
  constexpr double kNearPerCpu = 9e18;
  if (cell.missing()) return 0;
  const auto times = [&](std::uint64_t each, std::int64_t count) {
    count = std::max<std::int64_t>(count, 1);
    if (std::cmp_greater(each, kMaxInputAmount / count)) cell.fail("at most 1e11 MB in all");
    return static_cast<Amount>(each) * count;
  };
  std::uint64_t bits = 0;
  const char* last = std::to_address(cell.text().end());
  const auto [end, error] = std::from_chars(std::to_address(cell.text().begin()), last, bits);
  if (error == std::errc() && end == last && bits >= kPerCpu) return times(bits - kPerCpu, cpus);
  if (cell.number() > kNearPerCpu) return std::nullopt;
  return times(cell.amount(kInMegabytes), nodes);
}

// Slurm writes 0 for a time that never came, and the release with offsets writes -1.
std::optional<Time> time_of(const Cell& cell, Time submit) {
  const std::optional<double> seconds = cell.optional_number();
  if (!seconds || *seconds < 0 || (*seconds == 0 && submit > 0)) return std::nullopt;
  return cell.time();
}

std::optional<Time> limit_of(const Cell& cell) {
  constexpr double kNearUnlimited = 4.29e9;  // 2^32 - 1 or - 2, perhaps rounded
  const double minutes = cell.optional_number().value_or(0);
  if (minutes == 0 || minutes > kNearUnlimited) return std::nullopt;
  return cell.time(kInMinutes);
}

// Ids are numbers, which some copies write as 16051200000000.0.
std::string id_of(const Cell& cell) { return std::to_string(cell.integer()); }

// The further columns of dcgm.csv, any of which it may lack.
struct DcgmDetail {
  static constexpr std::array kColumns{"smutilization_pct_min",     "smutilization_pct_max",
                                       "avgmemoryutilization_pct",  "memoryutilization_pct_min",
                                       "memoryutilization_pct_max", "powerusage_watts_avg"};

  std::array<DeviceMean, kColumns.size()> readings{};

  Detail detail() const {
    const auto& [least_busy, most_busy, bandwidth, least_bandwidth, most_bandwidth, watts] =
        readings;
    const std::optional<float> low = least_bandwidth.least();
    const std::optional<float> high = most_bandwidth.most();
    return {least_busy.least(), most_busy.most(), bandwidth.mean(),
            low && high ? std::optional(*high - *low) : std::nullopt, watts.mean()};
  }
};

void join_dcgm(const Member& member, TraceBuilder& trace) {
  DcgmTable table(member, trace.workload());
  std::array<Column, DcgmDetail::kColumns.size()> further;
  std::ranges::transform(DcgmDetail::kColumns, further.begin(),
                         [&](const char* name) { return table.optional_column(name); });

  struct Means {
    DeviceMean busy, peak;
    DcgmDetail further;
  };
  std::map<JobId, Means> means;
  while (trace.next_row(table)) {
    const std::optional<JobId> job = table.job();
    if (!job) {
      trace.leave_out(kUsageWithoutJob, table.place());
      continue;
    }
    Means& of_job = means[*job];
    of_job.busy.add(table.gpu_percent());
    of_job.peak.add(table.peak_memory_gib());
    for (std::size_t at = 0; at < further.size(); ++at)
      of_job.further.readings[at].add(table[further[at]].optional_measurement());
  }
  for (const auto& [job, of_job] : means) {
    const Usage total{.gpu_percent = of_job.busy.total(trace.workload(), job),
                      .peak_gpu_memory_gib = of_job.peak.total(trace.workload(), job)};
    trace.usage(job) = usage_by_instance(total, trace.workload(), job);
    trace.detail(job) = of_job.further.detail();
  }
}

class SlurmLog {
 public:
  SlurmLog(const Reading& reading, TraceBuilder& trace)
      : table_(reading.table()),
        estimate_(reading.estimate_column(table_)),
        trace_(trace),
        workload_(trace.workload()) {}

  // Returns the first submission.
  Time read() {
    trace_.reserve(table_.expected_rows());
    Time earliest = kMaxInputTime;
    while (trace_.next_row(table_)) {
      read_job();
      earliest = std::min(earliest, table_[submit_].time());
    }
    whole_nodes_.mark_exclusive(workload_);
    return earliest;
  }

 private:
  void read_job() {
    const bool was_given = !table_[allocated_].missing();
    const Tres asked = tres_of(table_[requested_]);
    const Tres tres = was_given ? tres_of(table_[allocated_]) : asked;
    const std::string_view status = status_of(table_[state_]);
    Job job{
        .name = id_of(table_[id_]),
        .submit = table_[submit_].time(),
        .time_limit = limit_of(table_[limit_]),
        .estimate = table_[estimate_].optional_time(),
        .recorded = {.status = workload_.statuses.intern(status),
                     .gpu_model = workload_.selectors.intern(was_given ? tres.gpu_model : "")},
        .role = workload_.roles.intern(table_[type_].text()),
        .user = table_[user_].missing() ? kNoName : workload_.users.intern(id_of(table_[user_])),
        .partition = workload_.partitions.intern(table_[partition_].text()),
        .priority = slurm_priority_in(table_[priority_])};
    if (!read_times(job, was_given) && state_of(status) == AtTraceEnd::pending)
      return trace_.leave_out(kNotEligible, table_.place());

    const WholeNodes::Size size = size_of(tres, was_given);
    const std::optional<JobId> id = trace_.add_on_nodes(std::move(job), size.total, size.nodes,
                                                        table_.place(), state_of(status));
    if (!id || !was_given) return;
    whole_nodes_.note(*id, size,
                      {{.cpu = asked.cpu.value_or(0), .gpu = asked.gpu}, asked.nodes.value_or(0)});
  }

  // Returns false if the job never became eligible.
  bool read_times(Job& job, bool was_given) const {
    std::optional<Time>& start = job.recorded.start = time_of(table_[start_], job.submit);
    const std::optional<Time> end = job.recorded.end = time_of(table_[end_], job.submit);
    // Slurm gives a job that is cancelled in the queue a start equal to its end.
    if (!was_given && start == end) start.reset();
    const Time suspended = time_of(table_[suspended_], job.submit).value_or(0);
    if (start && end && suspended > 0 && suspended <= *end - *start)
      job.duration = *end - *start - suspended;

    if (table_[eligible_].missing()) return true;
    const std::optional<Time> eligible = time_of(table_[eligible_], job.submit);
    if (eligible || !start) job.held = eligible.value_or(end.value_or(job.submit)) - job.submit;
    return eligible.has_value();
  }

  // Where Slurm does not allocate memory, the request shows all of a node's.
  WholeNodes::Size size_of(const Tres& tres, bool was_given) {
    const Amount cpu = tres.cpu ? *tres.cpu : table_[cpus_].amount(kInCores);
    const std::int64_t nodes =
        tres.nodes ? *tres.nodes
                   : table_[nodes_].optional_integer(0, kMaxInstancesPerJob).value_or(0);
    const std::optional<Amount> memory = tres.memory || was_given
                                             ? tres.memory.value_or(0)
                                             : memory_of(table_[memory_], cpu / kCore, nodes);
    if (!memory) trace_.repair(kRoundedMemory, table_.place());
    return {{.cpu = cpu, .memory = memory.value_or(0), .gpu = tres.gpu}, nodes};
  }

  Table table_;
  Column estimate_;
  TraceBuilder& trace_;
  Workload& workload_;
  WholeNodes whole_nodes_;

  Column id_ = table_.column("id_job");
  Column user_ = table_.column("id_user");
  Column cpus_ = table_.column("cpus_req");
  Column memory_ = table_.column("mem_req");
  Column state_ = table_.column("state");
  Column submit_ = table_.column("time_submit");
  Column start_ = table_.column("time_start");
  Column end_ = table_.column("time_end");
  Column allocated_ = table_.column("tres_alloc");
  Column requested_ = table_.column("tres_req");
  Column eligible_ = table_.optional_column("time_eligible");
  Column suspended_ = table_.optional_column("time_suspended");
  Column nodes_ = table_.optional_column("nodes_alloc");
  Column partition_ = table_.optional_column("partition");
  Column limit_ = table_.optional_column("timelimit");
  Column priority_ = table_.optional_column("priority");
  Column type_ = table_.optional_column("job_type");
};

void read_supercloud(const Reading& reading, TraceBuilder& trace) {
  const Time earliest = SlurmLog(reading, trace).read();
  if (reading.source.wants_usage() && !reading.skips_usage) {
    if (const Member* dcgm = find_dcgm(reading.input)) join_dcgm(*dcgm, trace);
  }
  if (earliest >= kEarliestUnixTime) trace.start_at_first_submission();
}

TableLayout dcgm_layout() { return {.columns = {"id_job", "avgsmutilization_pct"}}; }

}  // namespace

Format supercloud_format() {
  return {.name = "supercloud",
          .summary = "MIT SuperCloud: the Slurm log of either release, with dcgm.csv",
          .layout = {.columns = {"id_job", "id_user", "cpus_req", "mem_req", "state", "time_submit",
                                 "time_start", "time_end", "tres_alloc", "tres_req"}},
          .read = read_supercloud};
}

const Member* find_dcgm(const Input& input) {
  if (const Member* named = input.find("dcgm.csv")) return named;
  const auto found = std::ranges::find_if(input.members(), [](const Member& member) {
    return find_header(member, dcgm_layout()).lacking.empty();
  });
  return found != input.members().end() ? &*found : nullptr;
}

DcgmTable::DcgmTable(const Member& member, const Workload& log) : Table(member, dcgm_layout()) {
  for (JobId id = 0; const Job& job : log.jobs()) {
    // The runs of a requeued job are named ID, ID#2 and so on.
    JobId& owner = jobs_.emplace(std::stoll(job.name), id).first->second;
    if (log.statuses[job.recorded.status] == "COMPLETED") owner = id;
    ++id;
  }
}

std::optional<JobId> DcgmTable::job() const {
  const auto found = jobs_.find((*this)[id_].integer());
  return found != jobs_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<double> DcgmTable::peak_memory_gib() const {
  const std::optional<double> bytes = (*this)[bytes_].optional_measurement();
  return bytes ? std::optional(*bytes * kInBytes.scale / kGiB) : std::nullopt;
}

}  // namespace berth
