// The score phase: each shape's scores, brought up to date only when the shape is asked for.
#pragma once

#include <array>
#include <cstddef>
#include <list>
#include <vector>

#include "sim/cluster.hpp"
#include "sim/policy.hpp"
#include "sim/score_tree.hpp"

namespace berth {

class ScoreCache {
 public:
  // Keeps about `bytes` of scores, and always one shape's. The shape that has gone unused longest
  // makes way, so a trace in which every shape differs pays one batch over all nodes for each.
  ScoreCache(const Cluster& cluster, const PlacementPolicy& policy, std::size_t bytes);

  // Leaf 0 is the first slot of the shape's admission, which must not be empty. Valid until the
  // next call.
  const ScoreTree& scores(const TaskPlan& task);

 private:
  struct Entry {
    std::uint32_t variant = 0;
    std::uint32_t epoch = 0;
    std::vector<ChangeLog::Position> seen;  // for each zone of its admission
    ScoreTree tree;
  };
  using Entries = std::list<Entry>;

  Entry& make_entry(std::uint32_t variant);
  bool is_worth_catching_up(const Entry& entry, const Admission& admission) const;
  void score_all(Entry& entry, const Admission& admission, const TaskPlan& task) const;
  void catch_up(Entry& entry, const Admission& admission, const TaskPlan& task);
  void apply(ScoreTree& tree, const ChangeLog::Stretch& stretch, Slot first_slot,
             const TaskPlan& task);
  Score look_inside(Slot slot, const TaskPlan& task) const;

  const Cluster& cluster_;
  const PlacementPolicy& policy_;
  bool looks_inside_;
  std::size_t most_entries_;
  std::pmr::monotonic_buffer_resource memory_;  // a few large blocks, which can be huge pages
  Entries entries_;                             // most recently used first
  std::vector<Entries::iterator> by_variant_;   // entries_.end() where there is none
  std::array<ScoreBlock, ChangeLog::kStretchBlocks> batch_{};
};

}  // namespace berth
