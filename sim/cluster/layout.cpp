#include "sim/cluster/layout.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace berth {

Layout::Layout(const Fleet& fleet, const Workload& workload, std::vector<NodeId> tie_order,
               const Patience* patience)
    : fleet_(fleet),
      workload_(workload),
      nodes_(std::move(tie_order)),
      slots_(nodes_.size()),
      stages_(patience != nullptr ? patience->stage_count() : 1) {
  for (Slot slot = 0; slot < size(); ++slot) slots_[nodes_[slot]] = slot;
  const std::vector<Feasibility> feasibility = judge_shapes(patience);
  assign_zones(feasibility);
  for (const Feasibility& row : feasibility) admissions_.push_back(admit(row));
}

// Returns the distinct feasibility, and notes which of them each shape has at each stage.
std::vector<Feasibility> Layout::judge_shapes(const Patience* patience) {
  const FeasibilityTable table(fleet_, workload_);
  std::vector<Feasibility> distinct(table.distinct().begin(), table.distinct().end());
  std::map<Feasibility, std::uint32_t> narrowed;
  for (ShapeId shape = 0; shape < workload_.shapes().size(); ++shape) {
    const Stage last = patience != nullptr ? patience->last_stage(shape) : 0;
    for (Stage stage = 0; stage < last; ++stage) {
      Feasibility feasibility = table[shape];
      for (std::size_t type = 0; type < feasibility.size(); ++type) {
        if (!feasibility[type] && patience->plan(shape)[type] > stage)
          feasibility[type] = Reason::gpu_model;
      }
      const auto [known, is_new] = narrowed.try_emplace(feasibility, distinct.size());
      if (is_new) distinct.push_back(std::move(feasibility));
      admission_ids_.push_back(known->second);
    }
    admission_ids_.insert(admission_ids_.end(), stages_ - last, table.position_of(shape));
  }
  return distinct;
}

void Layout::assign_zones(std::span<const Feasibility> feasibility) {
  std::map<Feasibility, Zone> zones;
  for (std::size_t type = 0; type < fleet_.types.size(); ++type) {
    Feasibility column;
    for (const Feasibility& row : feasibility) column.push_back(row[type]);
    zone_of_type_.push_back(zones.try_emplace(std::move(column), zones.size()).first->second);
  }
  members_.resize(zones.size());
  examples_.resize(zones.size());
  std::vector<std::int64_t> counts = fleet_.count_by_type();
  for (Slot slot = 0; slot < size(); ++slot) {
    members_[zone_at(slot)].push_back(slot);
    if (const std::int64_t count = std::exchange(counts[fleet_.nodes[nodes_[slot]].type], 0))
      examples_[zone_at(slot)].push_back({slot, count});
  }
}

std::optional<Reason> Layout::refusal(std::uint32_t variant, Slot slot) const {
  if (std::ranges::count(admission(variant).zones, zone_at(slot)) > 0) return std::nullopt;
  // A node that the job does not accept yet is refused for its model.
  return refuses(fleet_.type_of(node_at(slot)), workload_.shapes()[variant / stages_], workload_)
      .value_or(Reason::gpu_model);
}

Admission Layout::admit(const Feasibility& feasibility) const {
  Admission admission{.id = static_cast<std::uint32_t>(admissions_.size())};
  ScoreBlock closed;
  closed.lanes.fill(kMinScore);
  std::vector<bool> zone_seen(zone_count());
  for (Slot slot = 0; slot < size(); ++slot) {
    if (const auto reason = feasibility[fleet_.nodes[nodes_[slot]].type]) {
      admission.otherwise = std::max(admission.otherwise, *reason);
      continue;
    }
    if (admission.zones.empty()) admission.first_block = slot / kLanes;
    admission.ceilings.resize(slot / kLanes - admission.first_block + 1, closed);
    admission.ceilings.back().lanes[slot % kLanes] = kMaxScore;
    if (!zone_seen[zone_at(slot)]) admission.zones.push_back(zone_at(slot));
    zone_seen[zone_at(slot)] = true;
  }
  return admission;
}

}  // namespace berth
