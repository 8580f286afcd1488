#include "experiments/inputs.hpp"

#include <fmt/core.h>

#include "sim/error.hpp"
#include "workloads/text.hpp"

namespace berth {
namespace {

void check_node_sizes(const Fleet& fleet, const std::filesystem::path& file) {
  for (const Node& node : fleet.nodes) {
    if (const auto excess = fleet.types[node.type].too_large()) {
      throw InputError(
          fmt::format("{}: node {}: {}: expected at most {} on one node, or `pooled: true`",
                      printable(file.string()), in_quotes(node.name), excess->key, excess->limit));
    }
  }
}

}  // namespace

Trace load_trace(const WorkloadSpec& spec) {
  Trace source = load_source(spec);
  return transformed(source, spec).value_or(std::move(source));
}

Trace load_source(const WorkloadSpec& spec) {
  return spec.synthetic ? synthesize(*spec.synthetic) : read_trace(spec.trace);
}

std::optional<Trace> transformed(const Trace& source, const WorkloadSpec& spec) {
  std::optional<Trace> trace;
  if (is_identity(spec.transforms)) return trace;
  Problems problems;
  try {
    trace = transform(source, spec.transforms, spec.seed);
  } catch (const InputError& error) {
    problems.add(spec.origin, "workload", error.what());
  }
  problems.throw_if_any();
  return trace;
}

NodeFile load_fleet(const ClusterSpec& spec) {
  NodeFile nodes = spec.nodes ? read_nodes(*spec.nodes) : NodeFile{};
  Fleet& fleet = nodes.fleet;
  if (spec.nodes && !spec.pooled) check_node_sizes(fleet, *spec.nodes);
  for (const auto& [type, count] : spec.pools) fleet.add_pool(type, count);
  fleet.pooled = spec.pooled;
  if (spec.topology) fleet.arrange(spec.topology->nodes_per_rack, spec.topology->racks_per_pod);
  return nodes;
}

}  // namespace berth
