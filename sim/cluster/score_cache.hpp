// The score phase: each shape's scores, brought up to date only when the shape is asked for.
#pragma once

#include <array>
#include <cstddef>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "sim/cluster/cluster.hpp"
#include "sim/scoring/cpu_scorer.hpp"
#include "sim/scoring/policy.hpp"
#include "sim/scoring/score_tree.hpp"

namespace berth {

class ScoreCache {
 public:
  // Keeps about `bytes` of scores, and always one shape's. The shape that has gone unused longest
  // makes way, so a trace in which every shape differs pays one batch over all nodes for each.
  ScoreCache(const Cluster& cluster, const PlacementPolicy& policy, std::size_t bytes);

  // Leaf 0 is the first slot of the shape's admission, which must not be empty. Valid until the
  // next call.
  const ScoreTree& scores(const TaskPlan& task);

  // Fewer tasks than this are never worth a batch.
  std::size_t least_to_prepare() const {
    return accelerator_ ? accelerator_->break_even() / (cluster_.blocks().size() * kLanes)
                        : SIZE_MAX;
  }

  // Has the accelerator score, in one batch, those of the tasks that would each need all nodes
  // scored, if they are enough to be worth it. Changes no result.
  void prepare(std::span<const TaskPlan* const> tasks);

 private:
  struct Entry {
    const TaskPlan* task = nullptr;  // one of those of its variant
    std::uint32_t epoch = 0;
    bool is_in_use = false;                 // was asked for since it was last scored in a batch
    std::vector<ChangeLog::Position> seen;  // for each zone of its admission
    ScoreTree tree;
  };
  using Entries = std::list<Entry>;

  const Admission& admission_of(const TaskPlan& task) const {
    return cluster_.layout().admission(task.variant);
  }
  Entry& entry_for(const TaskPlan& task);
  Entries::iterator make_entry(const TaskPlan& task);
  bool needs_all_scored(const TaskPlan& task) const;
  void score_all(const TaskPlan& task);
  void score_batch(std::span<const TaskPlan* const> tasks, BatchScorer& scorer);
  void catch_up(Entry& entry, const TaskPlan& task);
  void apply(ScoreTree& tree, const ChangeLog::Stretch& stretch, Slot first_slot,
             const TaskPlan& task);

  const Cluster& cluster_;
  const PlacementPolicy& policy_;
  bool scores_devices_;
  CpuScorer cpu_;
  std::size_t max_entries_;
  std::pmr::monotonic_buffer_resource memory_;  // a few large blocks, which can be huge pages
  Entries entries_;                             // most recently used first
  std::vector<Entries::iterator> by_variant_;   // entries_.end() where there is none
  std::vector<bool> was_asked_for_;             // by variant
  std::optional<Entries::iterator> on_trial_;
  std::array<ScoreBlock, ChangeLog::kStretchBlocks> batch_{};
  std::array<Slot, ChangeLog::kStretch> leaves_{};
  std::vector<BatchItem> items_;

  std::unique_ptr<BatchScorer> accelerator_;
  std::vector<std::optional<ChangeLog::Position>> sent_;  // to the accelerator, by zone
  std::vector<Slot> unsent_;
  std::uint32_t epoch_ = 0;  // the last for which the shapes in use were sent together
};

}  // namespace berth
