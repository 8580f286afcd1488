#include "run/apply_rewrites.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/mining/divert.hpp"
#include "workloads/fleets/nodes.hpp"
#include "workloads/transforms/combine.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth {

Trace rewritten(const Trace& trace, RewriteSpec rewrites) {
  if (rewrites.nodes) {
    const NodeFile nodes = read_nodes(*rewrites.nodes);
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

void label_for_rewrites(NodeType& type, const WorkloadSpec& workload) {
  for (const WorkloadSpec& part : workload.parts) label_for_rewrites(type, part);
  if (!workload.rewrites.divert) return;
  if (const auto& pool = workload.rewrites.divert->pool) label_for_diversion(type, *pool);
}

std::string pool_key(const RewriteSpec& rewrites) {
  std::string key;
  for (const NodeType& type : rewrites.node_types) {
    if (!rewrites.divert || rewrites.divert->pool != type.pool) continue;
    const Resources room = type.capacity();
    key += fmt::format("{} {} {} {} {} {} {} {} {};", room.cpu, room.memory, room.disk, room.gpu,
                       room.rdma, type.gpu_model, type.gpu_memory.value_or(0),
                       fmt::join(type.accepts, "|"), fmt::join(type.labels, "|"));
  }
  return key;
}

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

}  // namespace berth
