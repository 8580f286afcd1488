#include "scenario/bind_fleet.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/values/quantity.hpp"
#include "scenario/quantity.hpp"
#include "scenario/values.hpp"
#include "scenario/words.hpp"

namespace berth {

void complete_topology(Setting& root, Problems& problems) {
  Setting* cluster = root.find("cluster");
  Setting* topology = cluster != nullptr ? cluster->find("topology") : nullptr;
  if (topology == nullptr) return;
  const Setting& given = (*topology)["racks_per_pod"];
  if (given && (*topology)["file"]) {
    problems.add(given.origin, "cluster.topology.racks_per_pod",
                 "found it beside `file`, which has its own pods; expected only one of them");
  } else if (!given && (*topology)["nodes_per_rack"]) {
    topology->children.insert(topology->children.begin() + 1,
                              {Setting::Kind::scalar, "racks_per_pod", "32", {}, topology->origin});
  }
}

ClusterSpec::Topology bind_topology(const Setting& topology) {
  ClusterSpec::Topology spec{quantity::whole_number(topology["nodes_per_rack"].text).value_or(1),
                             quantity::whole_number(topology["racks_per_pod"].text).value_or(1)};
  if (const Setting& file = topology["file"]) {
    spec.file = file.text;
    spec.origin = file.origin;
  }
  spec.mix = values::meaning(topology["mix"], kMixWords);
  return spec;
}

std::optional<Power> bind_power(const Setting& pool, Problems& problems) {
  const Setting& idle = pool["idle_power"];
  const Setting& peak = pool["peak_power"];
  if (!idle || !peak) return std::nullopt;
  const Power power{parse_power(idle.text).value_or(0), parse_power(peak.text).value_or(0)};
  if (power.peak < power.idle) {
    problems.add(peak.origin, fmt::format("cluster.pools.{}.peak_power", pool["name"].text),
                 fmt::format("found {}, expected at least the idle power, {}", in_quotes(peak.text),
                             printable(idle.text)));
  }
  return power;
}

}  // namespace berth
