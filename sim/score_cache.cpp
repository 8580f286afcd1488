#include "sim/score_cache.hpp"

#include <algorithm>
#include <iterator>

namespace berth {
namespace {

// Scoring one change and filing it in the tree costs about as much as scoring this many nodes.
constexpr std::size_t kNodesPerChange = 4;

// Shapes beyond this many are too rare to gain from being kept, and only push out the CPU's cache.
constexpr std::size_t kMostShapes = 2048;

}  // namespace

ScoreCache::ScoreCache(const Cluster& cluster, const PlacementPolicy& policy, std::size_t bytes)
    : cluster_(cluster),
      policy_(policy),
      looks_inside_(policy.looks_inside()),
      most_entries_(std::clamp<std::size_t>(
          bytes / ((cluster.blocks().size() + 1) * sizeof(ScoreBlock)), 1, kMostShapes)),
      by_variant_(cluster.layout().variant_count(), entries_.end()) {}

const ScoreTree& ScoreCache::scores(const TaskPlan& task) {
  const Admission& admission = cluster_.layout().admission(task.variant);
  const bool is_cached = by_variant_[task.variant] != entries_.end();
  Entry& entry = is_cached ? *by_variant_[task.variant] : make_entry(task.variant);
  if (is_cached && is_worth_catching_up(entry, admission)) {
    catch_up(entry, admission, task);
  } else {
    score_all(entry, admission, task);
  }
  // Until the cache is full, the order does not matter.
  if (entries_.size() == most_entries_)
    entries_.splice(entries_.begin(), entries_, by_variant_[task.variant]);
  return entry.tree;
}

ScoreCache::Entry& ScoreCache::make_entry(std::uint32_t variant) {
  if (entries_.size() < most_entries_) {
    by_variant_[variant] = entries_.insert(entries_.begin(), {variant, 0, {}, ScoreTree(&memory_)});
  } else {
    by_variant_[entries_.back().variant] = entries_.end();
    by_variant_[variant] = std::prev(entries_.end());
  }
  by_variant_[variant]->variant = variant;
  return *by_variant_[variant];
}

bool ScoreCache::is_worth_catching_up(const Entry& entry, const Admission& admission) const {
  if (entry.epoch != policy_.epoch()) return false;
  std::size_t changes = 0;
  for (std::size_t index = 0; index < admission.zones.size(); ++index) {
    const ChangeLog& log = cluster_.changes(admission.zones[index]);
    if (!log.reaches_back_to(entry.seen[index])) return false;
    changes += log.end() - entry.seen[index];
  }
  return looks_inside_ || changes * kNodesPerChange <= admission.ceilings.size() * kLanes;
}

void ScoreCache::score_all(Entry& entry, const Admission& admission, const TaskPlan& task) const {
  const std::span<ScoreBlock> scores = entry.tree.reset(admission.ceilings.size());
  policy_.score(task.demand, cluster_.blocks().subspan(admission.first_block, scores.size()),
                scores);
  for (std::size_t block = 0; block < scores.size(); ++block) {
    const Lanes<Score> ceilings = admission.ceilings[block].lanes;
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      scores[block].lanes[lane] = std::min(scores[block].lanes[lane], ceilings[lane]);
  }
  if (looks_inside_) {
    for (Slot leaf = 0; leaf < scores.size() * kLanes; ++leaf) {
      Score& score = scores[leaf / kLanes].lanes[leaf % kLanes];
      if (score >= 0) score = look_inside(admission.first_slot() + leaf, task);
    }
  }
  entry.tree.build();
  entry.epoch = policy_.epoch();
  entry.seen.clear();
  for (const Zone zone : admission.zones) entry.seen.push_back(cluster_.changes(zone).end());
}

void ScoreCache::catch_up(Entry& entry, const Admission& admission, const TaskPlan& task) {
  for (std::size_t index = 0; index < admission.zones.size(); ++index) {
    const ChangeLog& log = cluster_.changes(admission.zones[index]);
    for (ChangeLog::Position& seen = entry.seen[index]; seen < log.end();) {
      const ChangeLog::Stretch stretch = log.read(seen);
      seen = stretch.end;
      if (stretch.current != 0) apply(entry.tree, stretch, admission.first_slot(), task);
    }
  }
}

void ScoreCache::apply(ScoreTree& tree, const ChangeLog::Stretch& stretch, Slot first_slot,
                       const TaskPlan& task) {
  policy_.score(task.demand, stretch.blocks, std::span(batch_).first(stretch.blocks.size()));
  const auto score = [&](std::size_t entry) -> Score& {
    return batch_[entry / kLanes].lanes[entry % kLanes];
  };
  if (looks_inside_) {
    for_each_bit(stretch.current, [&](std::size_t entry) {
      if (score(entry) >= 0) score(entry) = look_inside(stretch.slots[entry], task);
    });
  }
  // Most changes leave this shape's score as it was. They are sifted out without a branch, since
  // which ones do cannot be predicted, and so that the cache misses overlap.
  std::uint64_t differing = 0;
  for_each_bit(stretch.current, [&](std::size_t entry) {
    differing |= static_cast<std::uint64_t>(tree[stretch.slots[entry] - first_slot] != score(entry))
                 << entry;
  });
  for_each_bit(differing, [&](std::size_t entry) {
    tree.set(stretch.slots[entry] - first_slot, score(entry));
  });
}

// A node that is short of GPU memory is left to the filter.
Score ScoreCache::look_inside(Slot slot, const TaskPlan& task) const {
  return cluster_.has_gpu_memory_for(slot, task) ? policy_.choose(task, cluster_.view(slot)).score
                                                 : 0;
}

}  // namespace berth
