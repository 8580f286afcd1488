#include "experiments/cures.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "experiments/mining/divert.hpp"
#include "workloads/combine.hpp"
#include "workloads/cure.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth {

Trace cured(const Trace& trace, CureSpec cures) {
  if (cures.nodes) {
    const NodeFile nodes = read_nodes(*cures.nodes);
    for (const NodeType& type : nodes.fleet.types) cures.note_node(type);
  }
  std::optional<Trace> result;
  // Rules are about requests as they were made, so they come first.
  if (cures.divert) result = divert(trace, *cures.divert, cures.node_types, cures.gpu_memory);
  if (std::optional<RightSizeRule>& rule = cures.right_size) {
    if (!rule->gpu_memory) rule->gpu_memory = cures.gpu_memory;
    result = right_size(result ? *result : trace, *rule);
  }
  if (!result) return trace;
  return std::move(*result);
}

void label_for_cures(NodeType& type, const WorkloadSpec& workload) {
  for (const WorkloadSpec& part : workload.parts) label_for_cures(type, part);
  if (!workload.cures.divert) return;
  if (const auto& pool = workload.cures.divert->pool) label_for_diversion(type, *pool);
}

std::string pool_key(const CureSpec& cures) {
  std::string key;
  for (const NodeType& type : cures.node_types) {
    if (!cures.divert || cures.divert->pool != type.pool) continue;
    const Resources room = type.capacity();
    key += fmt::format("{} {} {} {} {} {} {} {} {};", room.cpu, room.memory, room.disk, room.gpu,
                       room.rdma, type.gpu_model, type.gpu_memory.value_or(0),
                       fmt::join(type.accepts, "|"), fmt::join(type.labels, "|"));
  }
  return key;
}

std::shared_ptr<const Cure> cure_of_list(const WorkloadSpec& list,
                                         std::span<const Trace* const> parts) {
  if (std::ranges::none_of(parts, [](const Trace* part) { return part->cure != nullptr; }))
    return nullptr;
  Cure all;
  Trace before;
  for (std::size_t at = 0; const WorkloadSpec& spec : list.parts) {
    const Trace& part = *parts[at++];
    append_part(before, part.cure ? *part.cure->before : part, spec.name, spec.priority);
    if (!part.cure) continue;
    for (const Treatment& treatment : part.cure->treatments)
      all.treatments.emplace_back(treatment).workload = spec.name;
    if (const std::optional<Amount> size = part.cure->gpu_memory)
      all.gpu_memory = std::min(*size, all.gpu_memory.value_or(*size));
  }
  all.before = std::make_shared<const Trace>(std::move(before));
  return std::make_shared<const Cure>(std::move(all));
}

}  // namespace berth
