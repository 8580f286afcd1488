#include "experiments/cures.hpp"

#include <algorithm>
#include <utility>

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
  if (std::optional<RightSizeRule>& rule = cures.right_size) {
    if (!rule->gpu_memory) rule->gpu_memory = cures.gpu_memory;
    result = right_size(trace, *rule);
  }
  return result ? std::move(*result) : trace;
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
