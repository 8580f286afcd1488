#include "workloads/formats/plain_table.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/values/date.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::plain {
namespace {

// clang-format off
constexpr std::array<FieldSpec, kFieldCount> kSpecs{{
    {"job", "job job_id id job_name name", {}, "the job's name; rows that share one are the tasks of a gang"},
    {"submit", "submit submit_time submitted submitted_at submitted_time submission submission_time arrival "
     "arrival_time created created_at", kTimeUnits, "when the job was submitted"},
    {"eligible", "eligible eligible_time eligible_at", kTimeUnits, "when it joined the queue, if that was later"},
    {"duration", "duration runtime elapsed elapsed_time", kTimeUnits, "how long a batch job runs"},
    {"start", "start start_time started started_at", kTimeUnits, "the recorded start"},
    {"wait", "wait wait_time waiting_time queue_wait", kTimeUnits, "the recorded wait, which gives the start"},
    {"end", "end end_time ended ended_at finish finish_time finished finished_at", kTimeUnits, "the recorded end"},
    {"deletion", "deletion deletion_time deleted deleted_at", kTimeUnits, "when a service is deleted; empty for never"},
    {"preexisting", "preexisting", {}, "whether the job was there before the trace began"},
    {"instances", "instances num_instances replicas", {}, "how many instances ask for the row's amounts; without it they are the job's totals"},
    {"nodes", "nodes num_nodes nnodes node_num node_count nodes_req", {}, "over how many different nodes the row's amounts are spread"},
    {"exclusive", "exclusive", {}, "whether the job shares its nodes with no other"},
    {"cpu", kCpuNames, kCpuUnits, "the CPU request"},
    {"memory", kMemoryNames, kSizeUnits, "the memory request"},
    {"disk", kDiskNames, kSizeUnits, "the disk request"},
    {"gpu", kGpuNames, kGpuUnits, "the GPU request; 0.5 is half of one"},
    {"gpu_memory", kGpuMemoryNames, kSizeUnits, "the memory needed on each GPU"},
    {"rdma", "rdma rdma_request", kPercentUnits, "the share of one RNIC"},
    {"gpu_models", "gpu_models", {}, "the GPU models that will do, such as A100|V100"},
    {"labels", "labels node_selector", {}, "the labels that a node must have, such as zone=a|ssd=yes"},
    {"app", "app app_name application", {}, "the app, which density caps and anti-affinity refer to"},
    {"role", "role", {}, "the role, which a node may have to accept"},
    {"user", "user user_name user_id owner", {}, "who submitted the job"},
    {"group", "group", {}, "shared by the runs of a recurring job"},
    {"team", "team account project tenant vc", {}, "the team, account or virtual cluster"},
    {"partition", "partition queue", {}, "the partition or queue"},
    {"qos", "qos", {}, "the quality of service"},
    {"priority", "priority", {}, "a whole number; higher goes first"},
    {"max_per_node", "max_per_node max_instance_per_node", {}, "the most instances of the app on one node"},
    {"time_limit", "time_limit requested_time wallclock_req wall_time", kTimeUnits, "the user's own bound on the duration"},
    {"status", "status new_status state", {}, "how the job ended"},
    {"assigned_gpu_model", "assigned_gpu_model gpu_model gpu_type", {}, "the GPU model that the job was given; no constraint"},
    {"gpu_util", "gpu_util gpu_utilization gpu_utilisation gpu_percent", kPercentUnits, "an instance's mean GPU use; 100 is one GPU kept busy"},
    {"gpu_memory_used", "gpu_memory_used gpu_mem_used", kSizeUnits, "an instance's mean use of GPU memory"},
    {"peak_gpu_memory_used", "peak_gpu_memory_used peak_gpu_memory", kSizeUnits, "an instance's peak use of GPU memory"},
    {"cpu_used", "cpu_used cores_used", kCpuUnits, "an instance's mean CPU use"},
    {"memory_used", "memory_used mem_used", kSizeUnits, "an instance's mean use of memory"},
    {"peak_memory_used", "peak_memory_used peak_memory max_rss", kSizeUnits, "an instance's peak use of memory"},
}};
// clang-format on

constexpr FieldSet kJobFields{kSpecs, "workload.columns"};

// A spreadsheet's numbers for these days.
constexpr Time kDayNumberOf1970 = 25'569;
constexpr Time kDayNumberOf2000 = 36'526;
constexpr Time kDayNumberOf2050 = 54'789;

bool is_day_number(Time time, Time unit) {
  return time >= kDayNumberOf2000 * unit && time <= kDayNumberOf2050 * unit;
}

// Well formed or not: 2024-13-45 should be refused as a date, and not as a span.
bool looks_like_date(std::string_view text) {
  if (plain_whole_number(text) || parse_number(text, {Mark::decimal, Mark::decimal})) return false;
  if (std::ranges::count(text, '-') > 1 || std::ranges::count(text, '/') > 0) return true;
  const auto parsed = parse_date(text);
  const DateFault* fault = std::get_if<DateFault>(&parsed);
  return fault == nullptr || *fault == DateFault::ambiguous;
}

}  // namespace

Bindings job_fields_of(const Member& member) {
  return {kJobFields, find_header(member, layout_of(kJobFields, member)).names};
}

std::string lacking_in(const Bindings& bindings) {
  using enum Field;
  const auto has = [&](auto... fields) { return (bindings.has(fields) || ...); };
  std::string parts;
  if (!has(submit)) parts += " and a submit time ('submit')";
  if (!has(duration, deletion) && !(has(start, wait) && has(end)))
    parts += " and a run time ('duration', 'start' with 'end', or 'deletion')";
  if (!has(gpu, cpu, memory, disk, rdma))
    parts += " and a resource (such as 'gpu', 'cpu' or 'memory')";
  return parts.erase(0, std::string_view(" and ").size());
}

JobTable::JobTable(const Reading& reading)
    : FieldTable(kJobFields, reading.only_member(), reading.source.columns),
      estimate_(reading.estimate_column(*this)),
      is_nrel_export_(is_among("processors_req", column_names()) &&
                      is_among("wallclock_req", column_names())) {
  if (const std::string lacking = lacking_in(bindings()); !lacking.empty()) {
    const std::vector<std::string_view> names(column_names().begin(), column_names().end());
    place().fail(
        fmt::format("found the columns {}, expected also {}; rename a column, or map it with "
                    "workload.columns",
                    list_of(names), lacking));
  }
  // Slurm counts memory in MiB.
  if (is_nrel_export_ && same_column_name(bindings()[Field::memory].column, "mem_req"))
    know_unit(Field::memory, kInMiB);
}

std::vector<std::string_view> JobTable::unused_columns() const {
  std::vector<std::string_view> unused = FieldTable::unused_columns();
  std::erase(unused, estimate_.name);
  return unused;
}

std::optional<Time> JobTable::given_instant(Field field) {
  const Cell cell = (*this)[field];
  // Slurm's word for a time that has not come.
  if (field != Field::submit && equal_ignoring_case(cell.as_written(), "Unknown"))
    return std::nullopt;
  const FieldBinding& binding = bindings()[field];
  const bool is_date = looks_like_date(cell.as_written());
  Time time = is_date ? cell.date() : given_span(field);
  const bool is_sheet_date = !is_date && binding.unit.scale == kDay && is_day_number(time, kDay);
  if (is_sheet_date) time = (time - kDayNumberOf1970 * kDay + kSecond / 2) / kSecond * kSecond;
  const bool is_dated = is_date || is_sheet_date;
  const bool is_offset = !is_dated && time < kEarliestUnixTime;
  if (is_dated && saw_offset_) cell.fail("an offset from time 0, like the times before it");
  if (is_offset && saw_date_) cell.fail("a date, like the times before it");
  if (is_dated) sample_date_ = cell.as_written();
  saw_date_ = saw_date_ || is_dated;
  saw_offset_ = saw_offset_ || is_offset;
  saw_part_of_day_ = saw_part_of_day_ || time % kSecond != 0;
  saw_other_than_day_ = saw_other_than_day_ || binding.states_unit ||
                        !is_digit(cell.as_written().back()) || !is_day_number(time, kSecond);
  return time;
}

void JobTable::check_units() const {
  using enum Field;
  for (const Field field : {memory, disk, memory_used, peak_memory_used, cpu}) {
    if (!has_only_large_jobs(field)) check_unit(field);
  }
  for (const Field field : {gpu_memory, gpu_memory_used, peak_gpu_memory_used}) check_unit(field);
  // One job may well be that large or that long.
  for (const Field field : {gpu, duration, wait}) check_unit(field, 2);
  if (!saw_part_of_day_ || saw_other_than_day_) return;
  Place{place().file}.fail(fmt::format(
      "column {} states no unit, and its times look like a spreadsheet's day numbers, such as "
      "45306.375; save them as dates, or for each column of times {} (or seconds)",
      in_quotes(bindings()[submit].column), how_to_state_unit(submit, "days")));
}

}  // namespace berth::plain

namespace berth {

const std::vector<PlainField>& plain_fields() {
  static const std::vector<PlainField> fields = plain::kJobFields.described();
  return fields;
}

}  // namespace berth
