#include "run/inputs.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "analysis/mining/divert.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "workloads/transforms/combine.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth {
namespace {

// `rewrites` must ask for one at least.
Trace rewritten(const Trace& trace, RewriteSpec rewrites) {
  if (rewrites.nodes) {
    const NodeFile nodes = read_nodes(*rewrites.nodes, rewrites.node_columns);
    for (const NodeType& type : nodes.fleet.types) rewrites.note_node(type);
  }
  std::optional<Trace> result;
  // Rules are about requests as they were made, so they come first.
  if (rewrites.divert)
    result = divert(trace, *rewrites.divert, rewrites.node_types, rewrites.gpu_memory);
  if (std::optional<RightSizeRule>& rule = rewrites.right_size) {
    if (!rule->gpu_memory) rule->gpu_memory = rewrites.gpu_memory;
    result = right_size(result ? *result : trace, *rule);
  }
  if (!result) return trace;
  return std::move(*result);
}

// From the transformed parts of a list of workloads; null if none of them was rewritten.
std::shared_ptr<const RewriteLog> rewrite_log_of_list(const WorkloadSpec& list,
                                                      std::span<const Trace* const> parts) {
  if (std::ranges::none_of(parts, [](const Trace* part) { return part->rewrite_log != nullptr; }))
    return nullptr;
  RewriteLog all;
  Trace before;
  for (std::size_t at = 0; const WorkloadSpec& spec : list.parts) {
    const Trace& part = *parts[at++];
    append_part(before, part.rewrite_log ? *part.rewrite_log->before : part, spec.name,
                spec.priority);
    if (!part.rewrite_log) continue;
    for (const Rewrite& rewrite : part.rewrite_log->applied)
      all.applied.emplace_back(rewrite).workload = spec.name;
    if (const std::optional<Amount> size = part.rewrite_log->gpu_memory)
      all.gpu_memory = std::min(*size, all.gpu_memory.value_or(*size));
  }
  all.before = std::make_shared<const Trace>(std::move(before));
  return std::make_shared<const RewriteLog>(std::move(all));
}

void check_node_sizes(const Fleet& fleet, const std::filesystem::path& file) {
  for (const Node& node : fleet.nodes) {
    if (const auto excess = fleet.types[node.type].too_large()) {
      throw InputError(
          fmt::format("{}: node {}: {}: expected at most {} on one node, or `pooled: true`",
                      printable(file.string()), in_quotes(node.name), excess->key, excess->limit));
    }
  }
}

// Takes only the racks and pods of the file.
std::vector<Location> read_places(const Located<std::filesystem::path>& list, NodeFile& nodes) {
  const auto& [path, at] = list;
  const NodeFile file = read_nodes(path);
  std::vector<Location> places = places_of(file.fleet);
  Problems problems;
  if (places.size() < nodes.fleet.nodes.size()) {
    problems.add(at, fmt::format("found {} hosts with a rack in {}, expected one for each of the "
                                 "fleet's {} nodes",
                                 places.size(), in_quotes(path.filename().string()),
                                 nodes.fleet.nodes.size()));
  }
  problems.throw_if_any();
  nodes.sha256 += (nodes.sha256.empty() ? "" : "|") + file.sha256;
  for (const std::string& warning : file.warnings) {
    // Assumptions are about the hardware, which is not taken.
    if (warning.find(": assumption: ") == std::string::npos) nodes.warnings.push_back(warning);
  }
  return places;
}

void arrange(NodeFile& nodes, const ClusterSpec::Topology& topology) {
  Fleet& fleet = nodes.fleet;
  if (topology.file) {
    fill_places(fleet, read_places(*topology.file, nodes), topology.mix);
    return;
  }
  fleet.arrange(topology.nodes_per_rack, topology.racks_per_pod);
  if (topology.mix != Mix::none) fill_places(fleet, places_of(fleet), topology.mix);
}

Trace combined(const Trace& source, const WorkloadSpec& spec) {
  Trace whole;
  std::vector<std::optional<Trace>> changed(spec.parts.size());
  std::vector<const Trace*> parts(spec.parts.size());
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const WorkloadSpec& part = spec.parts[at];
    const std::optional<Trace>& own = changed[at] = transformed(source.sources[at], part);
    parts[at] = own ? &*own : &source.sources[at];
    append_part(whole, *parts[at], part.name, part.priority);
  }
  whole.rewrite_log = rewrite_log_of_list(spec, parts);
  return whole;
}

}  // namespace

Trace load_trace(const WorkloadSpec& spec) {
  Trace source = load_source(spec);
  return transformed(source, spec).value_or(std::move(source));
}

Trace load_source(const WorkloadSpec& spec) {
  if (spec.parts.empty())
    return spec.synthetic ? synthesize(*spec.synthetic) : read_trace(spec.trace);
  Trace all;
  for (WorkloadSpec part : spec.parts) {
    part.trace.purpose = spec.trace.purpose;
    part.trace.with_usage |= spec.trace.with_usage;
    all.sources.push_back(load_source(part));
  }
  return all;
}

std::optional<Trace> transformed(const Trace& source, const WorkloadSpec& spec) {
  if (!spec.parts.empty()) return combined(source, spec);
  std::optional<Trace> trace;
  Problems problems;
  try {
    if (!is_identity(spec.transforms)) trace = transform(source, spec.transforms, spec.seed);
    if (spec.merge) trace = merge_into_gpu_instances(trace ? *trace : source, *spec.merge);
    if (spec.rewrites.any()) trace = rewritten(trace ? *trace : source, spec.rewrites);
  } catch (const InputError& error) {
    problems.add(spec.at, error.what());
  }
  problems.throw_if_any();
  return trace;
}

NodeFile load_fleet(const ClusterSpec& spec) {
  NodeFile nodes = spec.nodes ? read_nodes(*spec.nodes, spec.columns) : NodeFile{};
  Fleet& fleet = nodes.fleet;
  if (spec.nodes && !spec.pooled) check_node_sizes(fleet, *spec.nodes);
  for (const auto& [type, count] : spec.pools) fleet.add_pool(type, count);
  fleet.pooled = spec.pooled;
  if (spec.topology) arrange(nodes, *spec.topology);
  return nodes;
}

std::string describe_source(const WorkloadSpec& spec, const Trace& trace) {
  if (!spec.parts.empty()) {
    std::string all;
    for (std::size_t at = 0; const TracePart& part : trace.parts) {
      const Trace own{.format = part.format, .synthetic = part.synthetic};
      all += at == 0 ? "" : at + 1 < trace.parts.size() ? ", " : " and ";
      all += fmt::format("{} as {}", describe_source(spec.parts[at++], own), part.name);
    }
    return all;
  }
  if (spec.synthetic) return fmt::format("a synthetic {} trace", spec.synthetic->kind);
  const std::filesystem::path& path = spec.trace.path;
  return fmt::format("{} ({}{})",
                     (path.has_filename() ? path : path.parent_path()).filename().string(),
                     trace.synthetic ? "synthetic " : "", trace.format);
}

}  // namespace berth
