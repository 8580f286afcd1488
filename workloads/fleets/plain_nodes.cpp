// A plain table of nodes, as a run writes it or as a person would.
#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/pieces.hpp"
#include "io/values/number.hpp"
#include "workloads/fleets/builder.hpp"
#include "workloads/fleets/node_table.hpp"

namespace berth {
namespace {

// Without the apostrophe that keeps spreadsheets from taking it for a formula.
std::string_view unguarded(std::string_view text) {
  const bool is_guarded = text.starts_with('\'') && text.find_first_of("=+-@") == 1;
  return text.substr(is_guarded ? 1 : 0);
}

std::vector<std::string> list_in(const Cell& cell) {
  std::vector<std::string> items;
  for_each_piece(unguarded(cell.text()), '|', [&](std::string_view item) {
    if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
  });
  return items;
}

std::vector<std::string> labels_in(const Cell& cell) {
  std::vector<std::string> labels = list_in(cell);
  for (const std::string& label : labels) {
    if (label.find('=') == std::string::npos)
      cell.part(label).fail("labels such as zone=a|disk=ssd");
  }
  return labels;
}

std::optional<double> price_in(const Cell& cell) {
  // A spreadsheet saves the currency that it shows.
  std::string_view text = cell.text();
  for (const std::string_view sign : {"$", "€", "£", "¥"}) {
    if (text.starts_with(sign)) text.remove_prefix(sign.size());
    if (text.ends_with(sign)) text.remove_suffix(sign.size());
  }
  const std::optional<double> price = cell.part(trimmed(text)).optional_number();
  if (price && *price < 0) cell.fail("a price per node-hour, 0 or more");
  return price;
}

// Watts and kilowatts are both likely, so neither is assumed.
std::optional<double> watts_in(const NodeListTable& table, NodeField field) {
  if (!table.is_given(field)) return std::nullopt;
  const Cell cell = table[field];
  const auto [number, unit] = table.quantity(field);
  const double watts = number.number() * unit.scale;
  if (watts != 0 && number.text() == cell.text() && !table.bindings()[field].states_unit)
    cell.fail("a power with its unit, such as 350W or 6.5kW");
  if (watts < 0 || watts > kMaxWatts) cell.fail(fmt::format("from 0 to {} W", kMaxWatts));
  return watts;
}

std::optional<Power> power_in(const NodeListTable& table) {
  using enum NodeField;
  const std::optional<double> idle = watts_in(table, idle_power);
  const std::optional<double> peak = watts_in(table, peak_power);
  if (!idle && !peak) return std::nullopt;
  if (!peak) table[idle_power].fail("a peak power beside it, or neither");
  if (!idle) table[peak_power].fail("an idle power beside it, or neither");
  if (*peak < *idle) table[peak_power].fail("at least the idle power");
  return Power{*idle, *peak};
}

std::int32_t gpus_in(const NodeListTable& table) {
  if (!table.is_given(NodeField::gpus)) return 0;
  const auto [number, unit] = table.quantity(NodeField::gpus);
  if (unit.scale == kWholeGpu) return devices_in(number);
  const Amount amount = number.amount(unit);
  if (amount % kWholeGpu != 0) table[NodeField::gpus].fail("whole GPUs");
  return static_cast<std::int32_t>(amount / kWholeGpu);
}

// By the words of kubectl, Slurm and PBS, which join several: "Ready,SchedulingDisabled". A node
// that is only powered down is woken for a job, and one that reboots comes back.
bool is_out_of_service(std::string_view status) {
  const std::string text = lowered(status);
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  // sinfo marks a node that does not respond with *, and one in maintenance with $.
  constexpr std::array kWords{"notready", "not ready", "not_ready",    "disabled", "unschedulable",
                              "cordon",   "drain",     "drng",         "fail",     "offline",
                              "maint",    "unk",       "inval",        "respond",  "future",
                              "futr",     "stale",     "unresolvable", "*",        "$"};
  return std::ranges::any_of(kWords, has) || text.starts_with("down") ||
         std::ranges::any_of(std::array{",down", ", down", "+down"}, has);
}

bool is_unready(std::string_view ready) {
  return is_out_of_service(ready) ||
         std::ranges::any_of(std::array{"false", "no", "n", "0", "0.0"},
                             [&](const char* word) { return equal_ignoring_case(ready, word); });
}

// Every column is optional, so a misspelt one would otherwise go unnoticed.
void warn_of_unknown_columns(const NodeListTable& table, FleetBuilder& fleet) {
  std::vector<std::string_view> known;
  for (const PlainField& field : node_fields()) known.push_back(field.name);
  for (const std::string_view name : table.unused_columns()) {
    const std::string nearest = did_you_mean(name, known);
    fleet.warn(fmt::format("the column {} is not used{}", in_quotes(name),
                           nearest.empty() ? "; cluster.columns can map it" : nearest));
  }
}

std::optional<Location> location_in(const Cell& pod, const Cell& rack, FleetBuilder& fleet) {
  if (!rack.missing()) return fleet.locate(pod.text(), rack.text());
  if (!pod.missing()) rack.fail("the name of a rack, since the node has a pod");
  return std::nullopt;
}

void weigh_amounts(NodeListTable& table, const NodeType& type) {
  using enum NodeField;
  constexpr Amount kMostMemory = 12 * kGiB * kGiB;
  constexpr double kMostCores = 4096;
  constexpr double kMostCoresPerGpu = 256;
  const Believable size{.gpu = type.gpus * kWholeGpu, .cpu = type.cpu.value_or(0)};
  table.weigh(cpu, size.cpu, kCore * std::max(kMostCores, kMostCoresPerGpu * type.gpus));
  table.weigh(memory, type.memory.value_or(0), size.memory(kMostMemory));
  table.weigh(disk, type.disk.value_or(0), size.disk(kMostMemory));
  table.weigh(gpu_memory, type.gpu_memory.value_or(0), Believable::kGpuMemory);
}

NodeType type_in(NodeListTable& table) {
  using enum NodeField;
  const std::int32_t devices = gpus_in(table);
  return {.pool = std::string(unguarded(table[pool].text())),
          .cpu = table.capacity(cpu),
          .memory = table.capacity(memory),
          .disk = table.capacity(disk),
          .gpus = devices,
          .gpu_model = std::string(unguarded(table[gpu_model].text())),
          .gpu_memory =
              devices > 0 || table.is_given(gpu_memory) ? table.capacity(gpu_memory) : std::nullopt,
          .rnics = devices_or_none(table[rnics]),
          .accepts = list_in(table[accepts]),
          .labels = labels_in(table[labels]),
          .price = price_in(table[price]),
          .power = power_in(table)};
}

void add_row(NodeListTable& table, FleetBuilder& fleet) {
  using enum NodeField;
  const std::string_view name = unguarded(table[node].name());
  const std::optional<std::int64_t> copies = table[count].optional_integer(0, kMaxNodes);
  if (copies == 0) return fleet.leave_out("the count is 0", name);
  if (const std::string_view state = table[status].text(); is_out_of_service(state))
    return fleet.leave_out(fmt::format("the status is {}", in_quotes(state)), name);
  if (const std::string_view state = table[ready].text(); is_unready(state))
    return fleet.leave_out(fmt::format("ready is {}", in_quotes(state)), name);

  NodeType type = type_in(table);
  weigh_amounts(table, type);
  if (type.capacity() == NodeType().capacity())
    fleet.note("no resource is given, so any number of jobs without GPUs fit", name);
  if (table[gpus].missing() && !table[gpus].as_written().empty())
    fleet.note("the number of GPUs is missing, and counts as 0", name);
  const std::optional<Location> location = location_in(table[pod], table[rack], fleet);
  if (copies && type.pool.empty()) type.pool = name;
  fleet.add(name, std::move(type), table.place(), location, copies);
}

}  // namespace

void read_node_table(const Member& member, std::span<const ColumnMapping> mappings,
                     FleetBuilder& fleet) {
  using enum NodeField;
  NodeListTable table(member, mappings);
  warn_of_unknown_columns(table, fleet);
  while (table.next_node()) add_row(table, fleet);
  for (const NodeField field : {cpu, memory, disk, gpu_memory}) table.check_unit(field);
}

NodeFormat plain_nodes_format() {
  return {
      .name = "nodes",
      .summary = "a plain table, such as a run's nodes.csv: a row for each node, or for like nodes",
      // A list may need fewer; a header that comes near these gets a hint.
      .layout = {.columns = {"node", "cpu", "memory", "gpus"}},
      .recognises = is_node_table,
      .read = [](const Member& member, FleetBuilder& fleet) {
        read_node_table(member, {}, fleet);
      }};
}

}  // namespace berth
