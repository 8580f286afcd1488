#include "sim/cluster/placer.hpp"

#include <algorithm>
#include <utility>

namespace berth {
namespace {

// Guesses at a random node before all that fit are listed. Results depend on this number.
constexpr int kGuesses = 16;

}  // namespace

// The nodes that one instance may go to.
class Placer::Candidates {
 public:
  Candidates(const Cluster& cluster, const TaskPlan& task, const ScoreTree& scores,
             std::span<const Slot> avoid)
      : cluster_(cluster),
        task_(task),
        scores_(scores),
        admission_(cluster.layout().admission(task.variant)),
        avoid_(avoid) {}

  Score score(Slot slot) const {
    const std::size_t leaf = std::size_t{slot} - admission_.first_slot();
    return leaf < admission_.ceilings.size() * kLanes ? scores_[leaf] : kMinScore;
  }

  bool contains(Slot slot) const { return score(slot) >= 0 && passes_filter(slot); }

  std::optional<Slot> best() const {
    const Slot top = slot_of(scores_.first_best_leaf());
    if (passes_filter(top)) return top;
    std::optional<Slot> best;
    Score floor = -1;
    scores_.scan(floor, [&](std::size_t leaf, Score score) {
      if (passes_filter(slot_of(leaf))) {
        best = slot_of(leaf);
        floor = score;
      }
      return floor;
    });
    return best;
  }

  // In order of slot.
  void for_each(const auto& visit) const {
    scores_.scan(-1, [&](std::size_t leaf, Score /*score*/) {
      if (passes_filter(slot_of(leaf))) visit(slot_of(leaf));
      return -1;
    });
  }

 private:
  Slot slot_of(std::size_t leaf) const { return static_cast<Slot>(admission_.first_slot() + leaf); }
  bool passes_filter(Slot slot) const {
    return cluster_.passes_filter(slot, task_) && !std::ranges::binary_search(avoid_, slot);
  }

  const Cluster& cluster_;
  const TaskPlan& task_;
  const ScoreTree& scores_;
  const Admission& admission_;
  std::span<const Slot> avoid_;
};

Placer::Placer(const Cluster& cluster, const PlacementPolicy& policy, const Locality* locality,
               std::size_t cache_bytes)
    : cluster_(cluster),
      policy_(policy),
      locality_(locality),
      at_random_(policy.pick() == Pick::at_random),
      cache_(cluster, policy, cache_bytes) {}

std::optional<Slot> Placer::choose(const TaskPlan& task, NameId app, Random& random,
                                   std::span<const Slot> avoid, std::optional<std::uint32_t> home) {
  if (cluster_.layout().admission(task.variant).zones.empty()) return std::nullopt;
  const ScoreTree& scores = cache_.scores(task);
  if (scores.best_score() < 0) return std::nullopt;
  const Candidates candidates(cluster_, task, scores, avoid);
  if (home) return choose_within(std::array{Locality::Presence{*home, 0}}, candidates, random);
  if (locality_ != nullptr) {
    if (const auto slot = choose_within(locality_->favoured(app), candidates, random)) return slot;
  }
  return at_random_ ? choose_at_random(candidates, random) : candidates.best();
}

std::optional<Slot> Placer::choose_within(std::span<const Locality::Presence> domains,
                                          const Candidates& candidates, Random& random) {
  shortlist_.clear();
  for (const Locality::Presence& presence : domains) {
    for (const Slot slot : locality_->members(presence.domain)) {
      if (candidates.contains(slot)) shortlist_.push_back(slot);
    }
  }
  if (shortlist_.empty()) return std::nullopt;
  if (!at_random_) {
    return std::ranges::min(shortlist_, {},
                            [&](Slot slot) { return std::pair(-candidates.score(slot), slot); });
  }
  const auto drawn =
      shortlist_.begin() + static_cast<std::ptrdiff_t>(random.below(shortlist_.size()));
  std::ranges::nth_element(shortlist_, drawn);
  return *drawn;
}

std::optional<Slot> Placer::choose_at_random(const Candidates& candidates, Random& random) {
  for (int guess = 0; guess < kGuesses; ++guess) {
    const auto slot = static_cast<Slot>(random.below(cluster_.layout().size()));
    if (candidates.contains(slot)) return slot;
  }
  shortlist_.clear();
  candidates.for_each([&](Slot slot) { shortlist_.push_back(slot); });
  if (shortlist_.empty()) return std::nullopt;
  return shortlist_[random.below(shortlist_.size())];
}

Placement Placer::place_on(Slot slot, const TaskPlan& task, Random& random) {
  Choice choice;
  if (at_random_ && task.is_share()) {
    const NodeView node = cluster_.view(slot);
    shortlist_.clear();
    for (std::uint32_t gpu = 0; gpu < node.gpus.size(); ++gpu) {
      if (node.holds_share(gpu, task)) shortlist_.push_back(gpu);
    }
    choice.gpu = static_cast<std::int32_t>(shortlist_[random.below(shortlist_.size())]);
  } else if ((task.is_share() || task.demand.rdma > 0) && policy_.scores_devices()) {
    choice = policy_.choose(task, cluster_.view(slot));
  }
  return cluster_.choose_devices(slot, task, choice);
}

std::optional<Reason> Placer::lacks_room(const TaskPlan& task, std::int64_t instances) {
  const Admission& admission = cluster_.layout().admission(task.variant);
  if (admission.zones.empty()) return admission.otherwise;
  if (cluster_.is_empty()) return lacks_room_when_empty(task, instances);
  const ScoreTree& scores = cache_.scores(task);
  // Scores do not see GPU memory, so with it they only bound how far a node gets.
  if (scores.best_score() < 0 && task.gpu_memory == 0) return reason_of(scores.best_score());
  Reason furthest = Reason::role;
  scores.scan(kMinScore, [&](std::size_t leaf, Score /*score*/) {
    const Room room = cluster_.room(static_cast<Slot>(admission.first_slot() + leaf), task);
    instances -= std::min(instances, room.instances);
    furthest = std::max(furthest, room.limit);
    return instances == 0 ? kMaxScore : refusal(furthest);
  });
  return instances == 0 ? std::nullopt : std::optional(furthest);
}

// Like nodes are still alike, so no scores are needed.
std::optional<Reason> Placer::lacks_room_when_empty(const TaskPlan& task,
                                                    std::int64_t instances) const {
  Reason furthest = Reason::role;
  for (const Zone zone : cluster_.layout().admission(task.variant).zones) {
    for (const auto& [slot, count] : cluster_.layout().examples(zone)) {
      const Room room = cluster_.room(slot, task);
      instances -= std::min(instances, room.instances) * count;
      if (instances <= 0) return std::nullopt;
      furthest = std::max(furthest, room.limit);
    }
  }
  return furthest;
}

}  // namespace berth
