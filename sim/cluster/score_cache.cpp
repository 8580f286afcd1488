#include "sim/cluster/score_cache.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace berth {
namespace {

// Scoring one change and filing it in the tree costs about as much as scoring this many nodes.
constexpr std::size_t kNodesPerChange = 4;

// Shapes beyond this many are too rare to gain from being kept, and only push out the CPU's cache.
constexpr std::size_t kMaxShapes = 2048;

// Beyond this many, a shape is kept only once it has come again.
constexpr std::size_t kShapesWithoutTrial = 128;

}  // namespace

ScoreCache::ScoreCache(const Cluster& cluster, const PlacementPolicy& policy, std::size_t bytes)
    : cluster_(cluster),
      policy_(policy),
      scores_devices_(policy.scores_devices()),
      cpu_(policy, cluster),
      max_entries_(std::clamp<std::size_t>(
          bytes / ((cluster.blocks().size() + 1) * sizeof(ScoreBlock)), 1, kMaxShapes)),
      by_variant_(cluster.layout().variant_count(), entries_.end()),
      was_asked_for_(by_variant_.size()),
      accelerator_(policy.accelerator(cluster)),
      sent_(cluster.layout().zone_count()) {}

const ScoreTree& ScoreCache::scores(const TaskPlan& task) {
  if (needs_all_scored(task)) score_all(task);
  Entry& entry = entry_for(task);
  entry.is_in_use = true;
  catch_up(entry, task);
  return entry.tree;
}

ScoreCache::Entry& ScoreCache::entry_for(const TaskPlan& task) {
  Entries::iterator& entry = by_variant_[task.variant];
  if (entry == entries_.end()) entry = make_entry(task);
  // Until the cache is full, the order matters only within a batch.
  if (entries_.size() == max_entries_ || accelerator_)
    entries_.splice(entries_.begin(), entries_, entry);
  return *entry;
}

ScoreCache::Entries::iterator ScoreCache::make_entry(const TaskPlan& task) {
  // Where most shapes come only once, each takes the place of the one before, which is still warm.
  const bool is_first_time = !was_asked_for_[task.variant];
  was_asked_for_[task.variant] = true;
  const bool is_on_trial = is_first_time && !accelerator_ && entries_.size() >= kShapesWithoutTrial;
  auto entry = is_on_trial && on_trial_ ? *on_trial_ : entries_.end();
  if (entry == entries_.end() && entries_.size() == max_entries_) --entry;
  if (entry == entries_.end()) {
    entry = entries_.insert(entries_.begin(), {&task, 0, false, {}, ScoreTree(&memory_)});
  } else {
    by_variant_[std::exchange(entry->task, &task)->variant] = entries_.end();
  }
  if (is_on_trial) on_trial_ = entry;
  return entry;
}

bool ScoreCache::needs_all_scored(const TaskPlan& task) const {
  const auto entry = by_variant_[task.variant];
  if (entry == entries_.end() || entry->epoch != policy_.epoch()) return true;
  const Admission& admission = admission_of(task);
  std::size_t changes = 0;
  for (std::size_t index = 0; index < admission.zones.size(); ++index) {
    const ChangeLog& log = cluster_.changes(admission.zones[index]);
    if (!log.reaches_back_to(entry->seen[index])) return true;
    changes += log.end() - entry->seen[index];
  }
  return !scores_devices_ && changes * kNodesPerChange > admission.ceilings.size() * kLanes;
}

void ScoreCache::score_all(const TaskPlan& task) {
  const std::array alone{&task};
  if (accelerator_) {
    // When the policy has relearned, the shapes in use will all be asked for again.
    std::vector<const TaskPlan*> tasks{&task};
    if (std::exchange(epoch_, policy_.epoch()) != policy_.epoch()) {
      for (const Entry& entry : entries_) {
        if (entry.is_in_use) tasks.push_back(entry.task);
      }
    }
    prepare(tasks);
    if (!needs_all_scored(task)) return;
  }
  score_batch(alone, cpu_);
}

void ScoreCache::prepare(std::span<const TaskPlan* const> tasks) {
  std::vector<const TaskPlan*> batch;
  std::unordered_set<std::uint32_t> variants;
  std::size_t candidates = 0;
  for (const TaskPlan* task : tasks) {
    if (batch.size() == max_entries_) break;
    if (admission_of(*task).zones.empty() || !needs_all_scored(*task) ||
        !variants.insert(task->variant).second)
      continue;
    batch.push_back(task);
    candidates += admission_of(*task).ceilings.size() * kLanes;
  }
  if (batch.empty() || candidates < accelerator_->break_even()) return;
  unsent_.clear();
  for (Zone zone = 0; zone < sent_.size(); ++zone)
    cluster_.for_each_changed(zone, sent_[zone], [&](Slot slot) { unsent_.push_back(slot); });
  score_batch(batch, *accelerator_);
}

void ScoreCache::score_batch(std::span<const TaskPlan* const> tasks, BatchScorer& scorer) {
  items_.clear();
  for (const TaskPlan* task : tasks) {
    const Admission& admission = admission_of(*task);
    items_.push_back({*task, admission.id, admission.first_block, admission.ceilings,
                      entry_for(*task).tree.reset(admission.ceilings.size())});
  }
  scorer.score(unsent_, items_, {});
  for (const TaskPlan* task : tasks) {
    Entry& entry = *by_variant_[task->variant];
    entry.tree.build();
    entry.epoch = policy_.epoch();
    entry.is_in_use = false;
    entry.seen.clear();
    for (const Zone zone : admission_of(*task).zones)
      entry.seen.push_back(cluster_.changes(zone).end());
  }
}

void ScoreCache::catch_up(Entry& entry, const TaskPlan& task) {
  const Admission& admission = admission_of(task);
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
  if (scores_devices_) {
    for_each_bit(stretch.current, [&](std::size_t entry) {
      if (score(entry) >= 0)
        score(entry) = cpu_.score_devices(task, stretch.slots[entry], stretch.fingerprints[entry]);
    });
  }
  // Most changes leave this shape's score as it was. They are sifted out without a branch, since
  // which ones do cannot be predicted, and so that the cache misses overlap.
  std::size_t differing = 0;
  for_each_bit(stretch.current, [&](std::size_t entry) {
    const Slot leaf = stretch.slots[entry] - first_slot;
    leaves_[differing] = leaf;
    differing += std::exchange(tree[leaf], score(entry)) != score(entry) ? 1 : 0;
  });
  tree.repair(std::span(leaves_).first(differing));
}

}  // namespace berth
