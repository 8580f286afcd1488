#include "workloads/fleets/node_table.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "workloads/fleets/nodes.hpp"
#include "workloads/formats/plain_table.hpp"

namespace berth {
namespace {

// clang-format off
constexpr auto kPowerUnits = std::to_array<UnitNames>({{{"W", 1}, "watts"}, {{"kW", 1000}}});

constexpr auto kNodeSpecs = std::to_array<FieldSpec>({
    {"node", "node node_name hostname host machine server node_id name", {}, "the node's name"},
    {"count", "count nodes num_nodes nnodes node_count", {}, "how many like nodes the row stands for"},
    {"pool", "pool node_pool", {}, "the pool's name"},
    {"status", "status state", {}, "a node that is down, drained or not ready is left out"},
    {"ready", "ready is_ready schedulable", {}, "a node for which this is false or unknown is left out"},
    {"cpu", kCpuNames, kCpuUnits, "its cores"},
    {"memory", kMemoryNames, kSizeUnits, "its main memory"},
    {"disk", kDiskNames, kSizeUnits, "its local disk"},
    {"gpus", kGpuNames, kGpuUnits, "its GPUs"},
    {"gpu_model", "gpu_model gpu_type", {}, "the model of its GPUs"},
    {"gpu_memory", kGpuMemoryNames, kSizeUnits, "the memory of each GPU"},
    {"rnics", "rnics", {}, "its RDMA network cards"},
    {"accepts", "accepts", {}, "the roles that it takes, if not all, such as CN|HN"},
    {"labels", "labels", {}, "labels that jobs can select, such as zone=a|ssd=yes"},
    {"rack", "rack", {}, "the name of its rack"},
    {"pod", "pod", {}, "the name of its rack's pod"},
    {"price", "price", {}, "the price of one node-hour"},
    {"idle_power", "idle_power", kPowerUnits, "its power with nothing allocated"},
    {"peak_power", "peak_power", kPowerUnits, "its power with everything allocated"}});
// clang-format on

constexpr FieldSet kNodeFields{kNodeSpecs, "cluster.columns"};

constexpr std::array kColumnsOfARun{"node", "pool",      "cpu_milli", "memory_mib", "disk_mib",
                                    "gpus", "gpu_model", "rnics",     "accepts"};

bool names_nodes(const Bindings& bindings) {
  using enum NodeField;
  return bindings.has(node) &&
         std::ranges::any_of(std::array{cpu, memory, disk, gpus, rnics},
                             [&](NodeField resource) { return bindings.has(resource); });
}

}  // namespace

const std::vector<PlainField>& node_fields() {
  static const std::vector<PlainField> fields = kNodeFields.described();
  return fields;
}

bool is_node_table(const Member& member) {
  const std::vector<std::string> names = find_header(member, layout_of(kNodeFields, member)).names;
  if (!names_nodes({kNodeFields, names})) return false;
  // A run's placements.csv, and many a table of jobs, have a node and resources too.
  using enum plain::Field;
  const Bindings jobs = plain::job_fields_of(member);
  return !is_among(jobs[job].column, std::array{"job", "job_id", "job_name"}) &&
         !jobs.has(duration) && !jobs.has(deletion) && !jobs.has(end);
}

NodeListTable::NodeListTable(const Member& member, std::span<const ColumnMapping> mappings)
    : FieldTable(kNodeFields, member, mappings),
      seen_(kNodeSpecs.size()),
      is_of_a_run_(std::ranges::all_of(
          kColumnsOfARun, [&](const char* name) { return is_among(name, column_names()); })) {
  if (!names_nodes(bindings())) {
    const std::vector<std::string_view> names(column_names().begin(), column_names().end());
    place().fail(
        fmt::format("found the columns {}, expected a name ('node') and a resource (such as 'gpus' "
                    "or 'cpu'); rename a column, or map it with cluster.columns",
                    list_of(names)));
  }
  for (const std::string_view unused : FieldTable::unused_columns()) {
    for (std::size_t at = 0; at < kNodeSpecs.size(); ++at) {
      const FieldSpec& spec = kNodeSpecs[at];
      const auto field = static_cast<NodeField>(at);
      const auto twin = binding_if_named(std::string(unused), spec.name, spec.units);
      if (twin && !spec.units.empty() &&
          binding_if_named(bindings()[field].column, spec.name, spec.units))
        twins_.push_back({field, *twin, column(unused)});
    }
  }
}

bool NodeListTable::next_node() {
  if (!next()) return false;
  for (auto& [field, binding, other] : twins_) {
    if ((*this)[other].missing()) continue;
    if (is_given(field)) {
      const bool is_bare = !bindings()[field].states_unit;
      (is_bare ? (*this)[field] : (*this)[other])
          .fail(fmt::format("nothing, since {} is given",
                            in_quotes(is_bare ? other.name : bindings()[field].column)));
    }
    std::tie(binding, other) = rebind(field, binding, other);
  }
  return true;
}

std::vector<std::string_view> NodeListTable::unused_columns() const {
  std::vector<std::string_view> unused = FieldTable::unused_columns();
  for (const Twin& twin : twins_) std::erase(unused, twin.column.name);
  return unused;
}

std::optional<Amount> NodeListTable::capacity(NodeField field) {
  constexpr std::string_view kExpected = "an amount, or 'unlimited' if it is never to limit";
  const Cell cell = (*this)[field];
  if (equal_ignoring_case(cell.text(), "unlimited")) return std::nullopt;
  if (cell.missing() && !cell.as_written().empty()) cell.fail(kExpected);
  const std::optional<Amount> given = amount(field);
  Seen& seen = seen_[FieldId(field).at];
  seen.amount = seen.amount || given;
  if (!given && !seen.gap) seen.gap = place();
  if (seen.amount && seen.gap && !is_of_a_run_)
    Cell({}, bindings()[field].column, *seen.gap).fail(kExpected);
  return given;
}

}  // namespace berth
