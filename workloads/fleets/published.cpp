// The node lists that come with published traces.
#include <fmt/core.h>

#include "io/tables/table.hpp"
#include "workloads/fleets/builder.hpp"
#include "workloads/formats/notation.hpp"
#include "workloads/formats/pai/tables.hpp"

namespace berth {
namespace {

constexpr std::size_t kColumns = 5;

TableLayout pai_layout() {
  const std::vector<std::string> columns = pai::columns_of(pai::Kind::machine);
  return {.columns = columns, .headerless = columns};
}

// A machine id, a model and numbers. One bad number is left for the reader to report.
bool is_machine(const Row& row) {
  constexpr std::size_t kIdLength = 24;
  return row.empty_from(kColumns) && row[0].size() == kIdLength &&
         row[0].find_first_not_of("0123456789abcdef") == std::string_view::npos &&
         !parse_number(row[1]) && parse_number(row[3]) &&
         (parse_number(row[2]) || parse_number(row[4]));
}

// By its published name, or by its first full row.
bool is_pai(const Member& member) {
  if (member.stem() == pai::schema_of(pai::Kind::machine).name) return true;
  const Dialect dialect = find_header(member, pai_layout()).dialect;
  LineReader lines(stream_of(member.head), member.name);
  Row row;
  while (const auto line = lines.next()) {
    row.split(*line, dialect);
    if (!row.empty_from(kColumns - 1)) return is_machine(row);
  }
  return false;
}

// The machines of Alibaba's PAI v2020 trace, published without a header.
void read_pai_nodes(Table& table, FleetBuilder& fleet) {
  const auto [machine, model, cpu, memory, gpus] =
      table.columns("machine", "gpu_type", "cap_cpu", "cap_mem", "cap_gpu");
  while (table.next()) {
    const std::int32_t devices = devices_in(table[gpus]);
    const std::string_view type = pai::gpu_model_of(table[model].text());
    fleet.add(table[machine].name(),
              {.cpu = table[cpu].amount(kInCores),
               .memory = table[memory].amount(kInGiB),
               .gpus = devices,
               .gpu_model = std::string(devices == 0 ? "" : type)},
              table.place());
  }
}

// The node lists of Alibaba's openb trace of 2023.
void read_openb_nodes(Table& table, FleetBuilder& fleet) {
  const auto [name, cpu, memory, gpus, model] =
      table.columns("sn", "cpu_milli", "memory_mib", "gpu", "model");
  while (table.next()) {
    fleet.add(table[name].name(),
              {.cpu = table[cpu].amount(kInMilliCores),
               .memory = table[memory].amount(kInMiB),
               .gpus = devices_in(table[gpus]),
               .gpu_model = std::string(table[model].text())},
              table.place());
  }
}

// Microsoft's list of Philly's machines, and Qinghao Hu's recount of it, which has no GPU memory.
void read_philly_nodes(Table& table, FleetBuilder& fleet) {
  const Column name = table.column("machineId");
  const Column gpus = table.column("number of GPUs");
  const Column gpu_memory = table.optional_column(kPhillyGpuMemory);
  while (table.next()) {
    fleet.add(table[name].name(),
              {.gpus = devices_in(table[gpus]), .gpu_memory = philly_gpu_memory(table[gpu_memory])},
              table.place());
  }
  if (gpu_memory.position) {
    fleet.warn(
        "Philly's published machine list contradicts its job log, in which jobs hold 8 GPUs on "
        "machines that are listed with 2; revised_machine_list.csv, which comes with "
        "`berth fetch philly`, is a recount from the utilisation data");
  }
}

constexpr std::int32_t kAssumedGpus = 8;

// The network of Alibaba's Lingjun trace: each host's core, aggregation and top-of-rack switch.
void read_lingjun_nodes(Table& table, FleetBuilder& fleet) {
  const auto [host, core, aggregation, rack] = table.columns("ip", "DSW", "PSW", "ASW");
  while (table.next()) {
    const std::string pod = fmt::format("{}\n{}", table[core].name(), table[aggregation].name());
    fleet.add(table[host].name(), {.gpus = kAssumedGpus}, table.place(),
              fleet.locate(pod, table[rack].name()));
  }
  fleet.warn(
      fmt::format("assumption: each host has {} GPUs, and CPU and memory never limit; the file "
                  "gives only the network",
                  kAssumedGpus));
}

}  // namespace

std::vector<NodeFormat> published_node_formats() {
  return {{.name = "pai-machines",
           .summary = "Alibaba PAI v2020: pai_machine_spec",
           .layout = pai_layout(),
           .recognises = is_pai,
           .read_table = read_pai_nodes},
          {.name = "openb-nodes",
           .summary = "Alibaba openb v2023: a node list",
           .layout = {.columns = {"sn", "cpu_milli", "memory_mib", "gpu", "model"}},
           .read_table = read_openb_nodes},
          {.name = "philly-machines",
           .summary = "Microsoft Philly: cluster_machine_list, or the revised list",
           .layout = {.columns = {"machineId", "number of GPUs"}},
           .read_table = read_philly_nodes},
          {.name = "lingjun-topology",
           .summary = "Alibaba Lingjun 2023: topo.csv, with racks and pods; the GPUs are assumed",
           .layout = {.columns = {"ip", "DSW", "PSW", "ASW"}},
           .read_table = read_lingjun_nodes}};
}

}  // namespace berth
