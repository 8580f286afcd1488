// The keys under `cluster`.
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/values/number.hpp"
#include "scenario/keys/sections.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth::keys {
namespace {

void declare_power(Keys& keys, std::optional<Power>& field) {
  const auto watts = [](Name name, Help help) {
    return Key{.name = name, .type = Key::Type::power, .help = help, .max = kMaxWatts};
  };
  Power power;
  const Written idle = keys.add(power.idle, watts("idle_power", "with nothing allocated"));
  const Written peak = keys.add(power.peak, watts("peak_power", "with everything allocated"));
  keys.all_or_none({"idle_power", "peak_power"});
  if (idle && peak) field = power;
  if (power.peak < power.idle)
    keys.expect(peak, "at least the idle power, " + printable(idle.text));
}

void declare_node_type(Keys& keys, NodeType& type) {
  constexpr double kMaxDevices = kMaxAmount / kWholeGpu;
  std::vector<Located<std::string>> roles;
  std::vector<std::pair<std::string, std::string>> labels;
  keys.add(type.cpu, cores("cpu", "cores"));
  keys.add(type.memory, size("memory", "main memory"));
  keys.add(type.disk, size("disk", "local disk"));
  keys.add(type.gpus, whole("gpus", "GPUs", 0, kMaxDevices, "0"));
  keys.add(type.gpu_model, text("gpu_model", "the model of its GPUs"));
  keys.add(type.gpu_memory, size("gpu_memory", "the memory of each GPU", 0, kMaxNodeAmount));
  keys.add(type.rnics, whole("rnics", "RDMA network cards", 0, kMaxDevices, "0"));
  keys.add(roles, list("accepts", "the roles that it takes, if not all"));
  keys.add(labels, entries("labels", "labels that jobs can select"));
  keys.add(type.price, number("price", "the price of one node-hour", 0, kMaxAmount));
  declare_power(keys, type.power);

  for (const auto& [key, value] : labels) type.labels.push_back(fmt::format("{}={}", key, value));
  for (const auto& [role, at] : roles) {
    // Result files join lists with a bar, and a comma is a sure sign of missing brackets.
    if (type.accepts.emplace_back(role).find_first_of("|,") != std::string::npos)
      keys.expect(at, "a list of roles, such as [CN, HN]");
  }
}

void declare_fleet(Keys& keys, ClusterSpec& spec) {
  std::set<std::string> names;
  std::vector<Located<std::string>> too_large;
  std::int64_t nodes = 0;
  bool all_counted = true;
  constexpr Help kPools = "groups of like nodes, in the order of their index";
  const Written pools = keys.nest(list("pools", kPools, map("", "like nodes")), [&](Keys& pool) {
    auto& [type, count] = spec.pools.emplace_back();
    const Written name =
        pool.add(type.pool, text("name", "what its nodes are named after", "node"));
    if (!pool.add(count, required(whole("count", "how many nodes", 0, kMaxNodeCount))))
      all_counted = false;
    declare_node_type(pool, type);
    nodes += count;
    if (const auto excess = type.too_large()) {
      too_large.push_back({fmt::format("at most {} on one node, or `pooled: true`", excess->limit),
                           pool.at(excess->key)});
    }
    if (!names.insert(type.pool).second) {
      keys.refuse(name,
                  fmt::format("found the name {} again, expected each pool to have its own",
                              in_quotes(type.pool)),
                  "cluster.pools");
    }
  });
  keys.add(spec.nodes, {"nodes", Key::Type::nodes, "a node list, or a dataset that has one"});
  keys.one_of({"pools", "nodes"});
  const Written columns = declare_columns(keys, node_fields(), spec.columns);
  if (pools) keys.refuse(columns, "applies to a node list, but the fleet is given as `pools`");
  keys.add(spec.pooled, flag("pooled", "merges all nodes into one", false));

  for (const auto& [limit, at] : too_large) {
    if (!spec.pooled) keys.expect(at, limit);
  }
  if (all_counted && (nodes == 0 || nodes > kMaxNodes)) {
    keys.refuse(pools, fmt::format("found {} nodes in all, expected from 1 to the limit of {}",
                                   nodes, kMaxNodes));
  }
}

void declare_topology(Keys& keys, ClusterSpec::Topology& spec) {
  Key pod = whole("racks_per_pod", "racks in a pod", 1, kMaxNodeCount, "32");
  pod.preset_beside = "nodes_per_rack";
  const Written racks =
      keys.add(spec.nodes_per_rack, whole("nodes_per_rack", "nodes in a rack", 1, kMaxNodeCount));
  const Written pods = keys.add(spec.racks_per_pod, std::move(pod));
  keys.add(spec.file, {"file", Key::Type::nodes, "a node list whose racks to take"});
  keys.choose(spec.mix, "mix", "how the pools share the racks",
              {{"none", Mix::none}, {"racks", Mix::racks}, {"nodes", Mix::nodes}}, "none");
  keys.one_of({"nodes_per_rack", "file"});
  if (spec.file && !racks)
    keys.refuse(pods, "found it beside `file`, which has its own pods; expected only one of them");
}

void declare_change(Keys& keys, ChangeSpec& spec) {
  using enum ChangeSpec::Kind;
  spec.at = keys.at();
  keys.choose(spec.kind, "kind", "what happens to them",
              {{"add", add}, {"drain", drain}, {"outage", outage}});
  keys.add(spec.time, required(time("at", "when")));
  keys.add(spec.span, time("for", "how long; for good if left out", 1));
  NodeSelection& nodes = spec.nodes;
  keys.add(nodes.pool, text("pool", "the nodes of this pool"));
  const Written count =
      keys.add(nodes.count, whole("count", "only so many, the last of the pool", 1, kMaxNodeCount));
  keys.add(nodes.names, list("nodes", "nodes by name"));
  keys.add(nodes.rack, whole("rack", "a rack, by its number from 0", 0, kMaxNodeCount));
  keys.add(nodes.pod, whole("pod", "a pod, by its number from 0", 0, kMaxNodeCount));
  keys.one_of({"pool", "nodes", "rack", "pod"});
  if (!nodes.pool) keys.refuse(count, "found a count without a pool, expected both");
}

void declare_failure(Keys& keys, FailureSpec& spec) {
  spec.of.at = keys.choose(spec.of.value, "of", "what fails as one",
                           {{"node", Domain::node}, {"rack", Domain::rack}}, "node");
  keys.add(spec.mtbf,
           required(time("mtbf", "the mean time that each works before it fails", kSecond)));
  keys.add(spec.repair, required(time("repair", "how long it is then out")));
  keys.add(spec.nodes.pool, text("pool", "only this pool's nodes"));
  keys.add(spec.until,
           time("until", "none begins later; if left out, they go on as long as the run"));
}

}  // namespace

void declare_cluster(Keys& keys, Scenario& scenario) {
  ClusterSpec& spec = scenario.cluster;
  declare_fleet(keys, spec);
  keys.nest(map("topology", "racks and pods"), [&](Keys& inner) {
    declare_topology(inner, spec.topology.emplace(ClusterSpec::Topology{}));
  });
  const Written changes = keys.nest(
      list("changes", "planned additions, drains and outages", map("", "nodes that come or go")),
      [&](Keys& item) { declare_change(item, spec.changes.emplace_back()); });
  const Written failures =
      keys.nest(list("failures", "seeded failures with repair", map("", "one cause of failures")),
                [&](Keys& item) { declare_failure(item, spec.failures.emplace_back()); });
  for (const Written& events : {changes, failures}) {
    if (spec.pooled) keys.refuse(events, kNeedsNodes);
    if (scenario.workload.inflate) keys.refuse(events, kNothingLeaves);
  }
}

}  // namespace berth::keys
