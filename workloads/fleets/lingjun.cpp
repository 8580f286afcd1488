// The network of Alibaba's Lingjun trace: each host's core, aggregation and top-of-rack switch.
#include <fmt/core.h>

#include "io/tables/table.hpp"
#include "workloads/fleets/format.hpp"

namespace berth {
namespace {

constexpr std::int32_t kAssumedGpus = 8;

TableLayout lingjun_layout() { return {.columns = {"ip", "DSW", "PSW", "ASW"}}; }

void read_lingjun(const Member& member, FleetBuilder& fleet) {
  Table table(member, lingjun_layout());
  const Column host = table.column("ip");
  const Column core = table.column("DSW");
  const Column aggregation = table.column("PSW");
  const Column rack = table.column("ASW");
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

NodeFormat lingjun_nodes_format() {
  return {.name = "lingjun-topology",
          .summary = "Alibaba Lingjun 2023: topo.csv, with racks and pods; the GPUs are assumed",
          .layout = lingjun_layout(),
          .read = read_lingjun};
}

}  // namespace berth
