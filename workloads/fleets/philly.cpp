// Microsoft's list of Philly's machines, and Qinghao Hu's recount of it, which has no GPU memory.
#include "io/tables/table.hpp"
#include "workloads/fleets/format.hpp"
#include "workloads/formats/published/philly_machines.hpp"

namespace berth {
namespace {

TableLayout philly_layout() { return {.columns = {"machineId", "number of GPUs"}}; }

void read_philly(const Member& member, FleetBuilder& fleet) {
  Table table(member, philly_layout());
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

}  // namespace

NodeFormat philly_nodes_format() {
  return {.name = "philly-machines",
          .summary = "Microsoft Philly: cluster_machine_list, or the revised list",
          .layout = philly_layout(),
          .read = read_philly};
}

}  // namespace berth
