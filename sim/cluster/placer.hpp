// Finds nodes for the instances of one task, in three phases: score, filter and bias.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/cluster/locality.hpp"
#include "sim/cluster/score_cache.hpp"

namespace berth {

class Placer {
 public:
  // Keeps references to its arguments. `locality` may be null.
  Placer(const Cluster& cluster, const PlacementPolicy& policy, const Locality* locality,
         std::size_t cache_bytes);

  // The node for one more instance, if there is one outside `avoid`, which must be sorted, and
  // within the rack or pod `home`, if that is given.
  std::optional<Slot> choose(const TaskPlan& task, NameId app, Random& random,
                             std::span<const Slot> avoid, std::optional<std::uint32_t> home);

  // The devices for one more instance on the node that choose() gave.
  Placement place_on(Slot slot, const TaskPlan& task, Random& random);

  ScoreCache& cache() { return cache_; }
  const ScoreCache& cache() const { return cache_; }

  // Unless the nodes can take `instances` more: the rule that would refuse the first one too many,
  // on the node where it gets furthest. No policy can change this answer.
  std::optional<Reason> lacks_room(const TaskPlan& task, std::int64_t instances);

 private:
  class Candidates;

  std::optional<Slot> choose_within(std::span<const Locality::Presence> domains,
                                    const Candidates& candidates, Random& random);
  std::optional<Slot> choose_at_random(const Candidates& candidates, Random& random);
  std::optional<Reason> lacks_room_when_empty(const TaskPlan& task, std::int64_t instances) const;

  const Cluster& cluster_;
  const PlacementPolicy& policy_;
  const Locality* locality_;
  bool at_random_;
  ScoreCache cache_;
  std::vector<Slot> shortlist_;
};

}  // namespace berth
