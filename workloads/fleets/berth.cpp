// berth's own nodes.csv, as a run writes it or as a person would.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "io/tables/table.hpp"
#include "io/values/number.hpp"
#include "workloads/fleets/builder.hpp"
#include "workloads/formats/notation.hpp"

namespace berth {
namespace {

using namespace std::string_view_literals;

constexpr std::array kResourceColumns{"cpu_milli"sv, "cpu"sv,      "memory_mib"sv,
                                      "memory"sv,    "disk_mib"sv, "disk"sv,
                                      "gpus"sv,      "gpu"sv,      "rnics"sv};
constexpr std::array kOtherColumns{
    "node"sv,       "count"sv,      "pool"sv,         "gpu_model"sv,  "gpu_memory_mib"sv,
    "gpu_memory"sv, "accepts"sv,    "labels"sv,       "price"sv,      "rack"sv,
    "pod"sv,        "idle_power"sv, "idle_power_w"sv, "peak_power"sv, "peak_power_w"sv};

// The header is the row that has most of these.
TableLayout every_column() {
  TableLayout every{.columns = {kResourceColumns.begin(), kResourceColumns.end()}};
  every.columns.insert(every.columns.end(), kOtherColumns.begin(), kOtherColumns.end());
  return every;
}

// A run's placements.csv has a node and resources too, and a job.
bool is_berth(const Member& member) {
  const std::vector<std::string> names = find_header(member, every_column()).names;
  return is_among("node", names) && !is_among("job", names) &&
         std::ranges::any_of(kResourceColumns,
                             [&](std::string_view name) { return is_among(name, names); });
}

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
  const std::optional<double> price = cell.optional_number();
  if (price && *price < 0) cell.fail("a price per node-hour, 0 or more");
  return price;
}

Amount cores_in(const Cell& cell) { return cell.amount(kInCores); }

Amount size_in(const Cell& cell) {
  const std::optional<double> mib = parse_size(cell.text(), cell.number_style());
  if (!mib) cell.fail("a size with its unit, such as 512GiB");
  if (*mib > kMaxInputAmount) cell.fail(fmt::format("a size of at most {} MiB", kMaxInputAmount));
  return std::llround(*mib);
}

// A resource, in our integer unit or in the column that people would write.
struct Spellings {
  Column exact;
  Unit unit;
  Column plain;
  Amount (*plain_amount)(const Cell&);

  std::optional<Amount> in(const Table& table) const {
    if (table[plain].missing()) return table[exact].optional_amount(unit);
    if (!table[exact].missing())
      table[plain].fail(fmt::format("nothing, since {} is given", in_quotes(exact.name)));
    return plain_amount(table[plain]);
  }
};

Spellings size_columns(Table& table, const std::string& name) {
  return {table.optional_column(name + "_mib"), kInMiB, table.optional_column(name), size_in};
}

// A power, with its unit or as a number of watts.
struct PowerColumns {
  Column plain;
  Column exact;

  PowerColumns(Table& table, const std::string& name)
      : plain(table.optional_column(name)), exact(table.optional_column(name + "_w")) {}

  Cell cell(const Table& table) const {
    return table[exact.position && table[plain].missing() ? exact : plain];
  }

  std::optional<double> in(const Table& table) const {
    const Cell given = cell(table);
    if (given.missing()) return std::nullopt;
    const bool needs_unit = !table[plain].missing();
    if (needs_unit && !table[exact].missing())
      given.fail(fmt::format("nothing, since {} is given", in_quotes(exact.name)));
    std::optional<double> watts = parse_power(given.text(), given.number_style());
    if (!watts && !needs_unit) watts = given.number();
    if (!watts) given.fail("a power with its unit, such as 350W or 6.5kW");
    if (*watts < 0 || *watts > kMaxWatts) given.fail(fmt::format("from 0 to {} W", kMaxWatts));
    return watts;
  }
};

std::optional<Power> power_in(const Table& table, const PowerColumns& idle_columns,
                              const PowerColumns& peak_columns) {
  const std::optional<double> idle = idle_columns.in(table);
  const std::optional<double> peak = peak_columns.in(table);
  if (!idle && !peak) return std::nullopt;
  if (!peak) idle_columns.cell(table).fail("a peak power beside it, or neither");
  if (!idle) peak_columns.cell(table).fail("an idle power beside it, or neither");
  if (*peak < *idle) peak_columns.cell(table).fail("at least the idle power");
  return Power{*idle, *peak};
}

// Every column is optional, so a misspelt one would otherwise go unnoticed.
void warn_of_unknown_columns(const Table& table, FleetBuilder& fleet) {
  const TableLayout every = every_column();
  const std::vector<std::string_view> known(every.columns.begin(), every.columns.end());
  for (const std::string& name : table.column_names()) {
    if (name.empty() || is_among(name, known)) continue;
    fleet.warn(
        fmt::format("the column {} is not used{}", in_quotes(name), did_you_mean(name, known)));
  }
}

std::optional<Location> location_in(const Cell& pod, const Cell& rack, FleetBuilder& fleet) {
  if (!rack.missing()) return fleet.locate(pod.text(), rack.text());
  if (!pod.missing()) rack.fail("the name of a rack, since the node has a pod");
  return std::nullopt;
}

void read_berth(const Member& member, FleetBuilder& fleet) {
  Table table(member, every_column());
  const Column node = table.column("node");
  const Column count = table.optional_column("count");
  const Column pool = table.optional_column("pool");
  const Spellings cpu{table.optional_column("cpu_milli"), kInMilliCores,
                      table.optional_column("cpu"), cores_in};
  const Spellings memory = size_columns(table, "memory");
  const Spellings disk = size_columns(table, "disk");
  const Spellings gpu_memory = size_columns(table, "gpu_memory");
  const Column gpus =
      table.optional_column(table.optional_column("gpus").position ? "gpus" : "gpu");
  const auto [model, rnics, accepts, labels, price] =
      table.optional_columns("gpu_model", "rnics", "accepts", "labels", "price");
  const PowerColumns idle_power(table, "idle_power");
  const PowerColumns peak_power(table, "peak_power");
  const Column rack = table.optional_column("rack");
  const Column pod = table.optional_column("pod");
  warn_of_unknown_columns(table, fleet);

  while (table.next()) {
    const std::string_view name = unguarded(table[node].name());
    NodeType type{.pool = std::string(unguarded(table[pool].text())),
                  .cpu = cpu.in(table),
                  .memory = memory.in(table),
                  .disk = disk.in(table),
                  .gpus = devices_or_none(table[gpus]),
                  .gpu_model = std::string(unguarded(table[model].text())),
                  .gpu_memory = gpu_memory.in(table),
                  .rnics = devices_or_none(table[rnics]),
                  .accepts = list_in(table[accepts]),
                  .labels = labels_in(table[labels]),
                  .price = price_in(table[price]),
                  .power = power_in(table, idle_power, peak_power)};
    const std::optional<std::int64_t> copies = table[count].optional_integer(0, kMaxNodes);
    if (copies == 0) {
      fleet.leave_out("the count is 0", name);
      continue;
    }
    if (type.capacity() == NodeType().capacity())
      fleet.note("no resource is given, so any number of jobs without GPUs fit", name);
    const std::optional<Location> location = location_in(table[pod], table[rack], fleet);
    if (copies && type.pool.empty()) type.pool = name;
    fleet.add(name, std::move(type), table.place(), location, copies);
  }
}

}  // namespace

NodeFormat berth_nodes_format() {
  return {.name = "nodes",
          .summary = "berth's own nodes.csv: a row for each node, or for each count of like nodes",
          // A list may need fewer; a header that comes near these gets a hint.
          .layout = {.columns = {"node", "cpu", "memory", "gpus"}},
          .recognises = is_berth,
          .read = read_berth};
}

}  // namespace berth
