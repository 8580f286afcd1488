#include "workloads/formats/plain_columns.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::plain {
namespace {

struct Spelling {
  Unit unit;
  std::string_view others{};  // between spaces
};

// The usual unit comes first.
using Units = std::span<const Spelling>;

// clang-format off
constexpr auto kTimes = std::to_array<Spelling>({
    {kInSeconds, "s sec secs second"},    {{"ms", 1}, "millis milliseconds"},
    {kInMinutes, "m min mins minute"}, {{"hours", kHour}, "h hr hrs hour"},
    {{"days", kDay}, "d day"}});
constexpr auto kSizes = std::to_array<Spelling>({
    {kInGiB, "Gi G"}, {kInBytes, "B"},
    {{"KiB", 0x1p-10}, "Ki K"}, {kInMiB, "Mi M"}, {{"TiB", 0x1p20}, "Ti T"},
    {{"kB", 1e3 / 0x1p20}}, {{"MB", 1e6 / 0x1p20}}, {{"GB", 1e9 / 0x1p20}}, {{"TB", 1e12 / 0x1p20}}});
constexpr auto kCores = std::to_array<Spelling>({
    {kInCores, "core"}, {{"milli", 1}, "m millicores"}, {{"percent", kCore / 100.0}, "%"}});
constexpr auto kGpus = std::to_array<Spelling>({
    {kInGpus, "GPU"}, {{"milli", 1}, "m"}, {{"percent", kWholeGpu / 100.0}, "%"}});
constexpr auto kPercents = std::to_array<Spelling>({
    {{"percent", 1}, "% pct"}, {{"fraction", 100}}});

struct Known {
  std::string_view names;  // its own and then its synonyms, the best first, between spaces
  Units units;
  std::string_view help;
};

constexpr std::array<Known, kFieldCount> kKnown{{
    {"job job_id id job_name name", {}, "the job's name; rows that share one are the tasks of a gang"},
    {"submit submit_time submitted submitted_at submitted_time submission submission_time arrival "
     "arrival_time created created_at", kTimes, "when the job was submitted"},
    {"duration runtime elapsed elapsed_time", kTimes, "how long a batch job runs"},
    {"start start_time started started_at", kTimes, "the recorded start"},
    {"end end_time ended ended_at finish finish_time finished finished_at", kTimes, "the recorded end"},
    {"deletion deletion_time deleted deleted_at", kTimes, "when a service is deleted; empty for never"},
    {"preexisting", {}, "whether the job was there before the trace began"},
    {"instances num_instances replicas", {}, "how many instances ask for the row's amounts; without it they are the job's totals"},
    {"cpu cpus cores num_cpus num_cpu cpu_num cpu_count ncpus num_cores vcpus cpu_request", kCores, "the CPU request"},
    {"memory mem ram memory_request", kSizes, "the memory request"},
    {"disk disk_request", kSizes, "the disk request"},
    {"gpu gpus num_gpus num_gpu gpu_num gpu_count ngpus gpu_request", kGpus, "the GPU request; 0.5 is half of one"},
    {"gpu_memory gpu_mem vram", kSizes, "the memory needed on each GPU"},
    {"rdma rdma_request", kPercents, "the share of one RNIC"},
    {"gpu_models", {}, "the GPU models that will do, such as A100|V100"},
    {"labels node_selector", {}, "the labels that a node must have, such as zone=a|ssd=yes"},
    {"app app_name application", {}, "the app, which density caps and anti-affinity refer to"},
    {"role", {}, "the role, which a node may have to accept"},
    {"user user_name user_id owner", {}, "who submitted the job"},
    {"group", {}, "shared by the runs of a recurring job"},
    {"team account project tenant vc", {}, "the team, account or virtual cluster"},
    {"priority", {}, "a whole number; higher goes first"},
    {"max_per_node max_instance_per_node", {}, "the most instances of the app on one node"},
    {"time_limit requested_time", kTimes, "the user's own bound on the duration"},
    {"status state", {}, "how the job ended"},
    {"assigned_gpu_model gpu_model gpu_type", {}, "the GPU model that the job was given; no constraint"},
    {"gpu_util gpu_utilization gpu_utilisation gpu_percent", kPercents, "an instance's mean GPU use; 100 is one GPU kept busy"},
    {"gpu_memory_used gpu_mem_used", kSizes, "an instance's mean use of GPU memory"},
    {"peak_gpu_memory_used peak_gpu_memory", kSizes, "an instance's peak use of GPU memory"},
    {"cpu_used cores_used", kCores, "an instance's mean CPU use"},
    {"memory_used mem_used", kSizes, "an instance's mean use of memory"},
    {"peak_memory_used peak_memory max_rss", kSizes, "an instance's peak use of memory"},
}};
// clang-format on

std::optional<Unit> unit_named(std::string_view name, Units units) {
  for (const Spelling& spelling : units) {
    bool found = equal_ignoring_case(name, spelling.unit.name);
    for_each_piece(spelling.others, ' ', [&](std::string_view other) {
      found = found || equal_ignoring_case(name, other);
    });
    if (found) return spelling.unit;
  }
  return std::nullopt;
}

Unit usual(Units units) { return units.empty() ? Unit{} : units.front().unit; }

// The unit of `column` if it is `name`, alone or with a unit: memory_mib, "Memory (MiB)",
// MemoryMiB.
std::optional<Unit> unit_if_named(std::string_view column, std::string_view name, Units units) {
  if (same_column_name(column, name)) return usual(units);
  if (column.ends_with(')') || column.ends_with(']')) column.remove_suffix(1);
  for (std::size_t at = 1; at < column.size(); ++at) {
    if (!same_column_name(column.substr(0, at), name)) continue;
    const std::size_t suffix = column.find_first_not_of(" _-([", at);
    const auto unit = unit_named(column.substr(std::min(suffix, column.size())), units);
    // cpu_percent is far more often a measurement than a request.
    return unit && (unit->name != "percent" || units.data() == kPercents.data()) ? unit
                                                                                 : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Bindings::Bindings(std::span<const std::string> header, std::span<const ColumnMapping> mappings) {
  for (const ColumnMapping& mapping : mappings) bind(mapping);
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    for_each_piece(kKnown[field].names, ' ', [&](std::string_view name) {
      for (const std::string& column : header) {
        if (!fields_[field].column.empty()) return;
        const std::optional<Unit> unit = unit_if_named(column, name, kKnown[field].units);
        if (unit && !uses(column)) fields_[field] = {column, *unit};
      }
    });
  }
}

void Bindings::bind(const ColumnMapping& mapping) {
  const std::vector<PlainField>& fields = plain_fields();
  const auto field = std::ranges::find(fields, mapping.field, &PlainField::name);
  if (field == fields.end()) {
    std::vector<std::string_view> names(fields.size());
    std::ranges::transform(fields, names.begin(), &PlainField::name);
    throw InputError(fmt::format("columns: found {}, expected one of {}{}",
                                 in_quotes(mapping.field), list_of(names, names.size()),
                                 did_you_mean(mapping.field, names)));
  }
  const Known& known = kKnown[field - fields.begin()];
  std::optional<Unit> unit = unit_named(mapping.unit, known.units);
  if (!unit && !mapping.unit.empty()) {
    throw InputError(
        fmt::format("columns.{}.unit: found {}, expected {}", field->name, in_quotes(mapping.unit),
                    field->units.empty() ? "none" : "one of " + list_of(field->units)));
  }
  // Without a unit in the mapping, the last word of the column's name may give one.
  const std::string_view column =
      std::string_view(mapping.column).substr(0, mapping.column.find_last_not_of(")]") + 1);
  if (const std::size_t last = column.find_last_of(" _-(["); !unit && last != std::string::npos)
    unit = unit_named(column.substr(last + 1), known.units);
  if (!unit) unit = unit_if_named(mapping.column, field->name, known.units);
  fields_[field - fields.begin()] = {mapping.column, unit.value_or(usual(known.units))};
}

bool Bindings::uses(std::string_view column) const {
  return std::ranges::any_of(
      fields_, [&](const Binding& field) { return same_column_name(field.column, column); });
}

std::ptrdiff_t Bindings::count() const {
  return std::ranges::count_if(fields_, [](const Binding& field) { return !field.column.empty(); });
}

std::string Bindings::lacking() const {
  using enum Field;
  std::string parts;
  if (!has(submit)) parts += " and a submit time ('submit')";
  if (!has(duration) && !has(deletion) && !(has(start) && has(end)))
    parts += " and a run time ('duration', 'start' with 'end', or 'deletion')";
  if (!has(gpu) && !has(cpu) && !has(memory) && !has(disk) && !has(rdma))
    parts += " and a resource (such as 'gpu', 'cpu' or 'memory')";
  return parts.erase(0, std::string_view(" and ").size());
}

TableLayout layout_of(const Member& member, std::span<const ColumnMapping> mappings) {
  TableLayout by_names;
  for (const ColumnMapping& mapping : mappings) by_names.columns.push_back(mapping.column);
  if (!mappings.empty()) return by_names;
  using enum Field;
  for (const Field field : {job, submit, duration, start, end, cpu, gpu}) {
    for_each_piece(kKnown[static_cast<std::size_t>(field)].names, ' ',
                   [&](std::string_view name) { by_names.columns.emplace_back(name); });
  }
  // Names with units are not among those, so the fullest row may be the better guess.
  const auto fields_found = [&](const TableLayout& layout) {
    return Bindings(find_header(member, layout).names, {}).count();
  };
  return fields_found({}) > fields_found(by_names) ? TableLayout() : by_names;
}

std::pair<Cell, Unit> number_and_unit(const Cell& cell, Field field, Unit bare) {
  const auto [number, suffix] = cut_unit(cell.as_written());
  if (number.empty() || suffix.empty()) return {cell, bare};
  const auto at = static_cast<std::size_t>(field);
  if (const auto unit = unit_named(suffix, kKnown[at].units)) return {cell.part(number), *unit};
  cell.fail(fmt::format("a number, alone or with one of the units {}",
                        list_of(plain_fields()[at].units)));
}

}  // namespace berth::plain

namespace berth {

const std::vector<PlainField>& plain_fields() {
  static const std::vector<PlainField> fields = [] {
    std::vector<PlainField> all;
    for (const auto& [names, units, help] : plain::kKnown) {
      all.push_back({cut_at(names, ' ').first, help, {}});
      for (const plain::Spelling& spelling : units) all.back().units.push_back(spelling.unit.name);
    }
    return all;
  }();
  return fields;
}

}  // namespace berth
