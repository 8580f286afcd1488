// The node lists of Alibaba's openb trace of 2023.
#include "io/tables/table.hpp"
#include "workloads/fleets/format.hpp"

namespace berth {
namespace {

TableLayout openb_layout() {
  return {.columns = {"sn", "cpu_milli", "memory_mib", "gpu", "model"}};
}

void read_openb(const Member& member, FleetBuilder& fleet) {
  Table table(member, openb_layout());
  const Column name = table.column("sn");
  const Column cpu = table.column("cpu_milli");
  const Column memory = table.column("memory_mib");
  const Column gpus = table.column("gpu");
  const Column model = table.column("model");
  while (table.next()) {
    fleet.add(table[name].name(),
              {.cpu = table[cpu].amount(kInMilliCores),
               .memory = table[memory].amount(kInMiB),
               .gpus = devices_in(table[gpus]),
               .gpu_model = std::string(table[model].text())},
              table.place());
  }
}

}  // namespace

NodeFormat openb_nodes_format() {
  return {.name = "openb-nodes",
          .summary = "Alibaba openb v2023: a node list",
          .layout = openb_layout(),
          .read = read_openb};
}

}  // namespace berth
