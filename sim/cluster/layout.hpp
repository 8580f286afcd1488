// What never changes during a run on real nodes: their order, and which of them admit each shape.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/model/feasibility.hpp"
#include "sim/model/fleet.hpp"
#include "sim/model/workload.hpp"
#include "sim/scoring/batch.hpp"
#include "sim/scoring/policy.hpp"
#include "sim/scoring/score.hpp"

namespace berth {

// Nodes that admit the same shapes.
using Zone = std::uint32_t;

// The nodes that pass the role, label and GPU-model rules for some shapes.
struct Admission {
  std::uint32_t id = 0;
  std::vector<Zone> zones{};
  std::size_t first_block = 0;         // they all lie in these blocks of slots
  std::vector<ScoreBlock> ceilings{};  // kMaxScore where admitted, kMinScore elsewhere
  Reason otherwise = Reason::role;     // if there is no such node: the rule that refused the last

  Slot first_slot() const { return static_cast<Slot>(first_block * kLanes); }
};

class Layout {
 public:
  // `tie_order` lists every node. The fleet and the workload must outlive the layout; `patience`
  // may be null.
  Layout(const Fleet& fleet, const Workload& workload, std::vector<NodeId> tie_order,
         const Patience* patience);

  const Fleet& fleet() const { return fleet_; }
  const Workload& workload() const { return workload_; }

  std::size_t size() const { return nodes_.size(); }
  NodeId node_at(Slot slot) const { return nodes_[slot]; }
  Slot slot_of(NodeId node) const { return slots_[node]; }

  std::size_t zone_count() const { return members_.size(); }
  std::span<const Slot> members(Zone zone) const { return members_[zone]; }
  Zone zone_at(Slot slot) const { return zone_of_type_[fleet_.nodes[nodes_[slot]].type]; }

  // One node of each type that the fleet has, and how many are like it.
  struct Example {
    Slot slot = 0;
    std::int64_t count = 0;
  };
  std::span<const Example> examples(Zone zone) const { return examples_[zone]; }

  // A variant is a shape at one stage of patience. At the last stage, only the rules refuse nodes.
  Stage stage_count() const { return stages_; }
  std::size_t variant_count() const { return admission_ids_.size(); }
  const Admission& admission(std::uint32_t variant) const {
    return admissions_[admission_ids_[variant]];
  }
  // The rule on roles, labels or models that keeps the variant from a node, if any does.
  std::optional<Reason> refusal(std::uint32_t variant, Slot slot) const;
  const Admission& final_admission(ShapeId shape) const {
    return admission((shape + 1) * stages_ - 1);
  }

 private:
  std::vector<Feasibility> judge_shapes(const Patience* patience);
  void assign_zones(std::span<const Feasibility> feasibility);
  Admission admit(const Feasibility& feasibility) const;

  const Fleet& fleet_;
  const Workload& workload_;
  std::vector<NodeId> nodes_;
  std::vector<Slot> slots_;
  Stage stages_;
  std::vector<Zone> zone_of_type_;
  std::vector<std::vector<Slot>> members_;      // by zone
  std::vector<std::vector<Example>> examples_;  // by zone
  std::vector<std::uint32_t> admission_ids_;    // by variant
  std::vector<Admission> admissions_;
};

}  // namespace berth
