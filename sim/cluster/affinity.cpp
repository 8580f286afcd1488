#include "sim/cluster/affinity.hpp"

#include <algorithm>
#include <limits>

namespace berth {

std::vector<std::optional<Domain>> widest_rules(const SchedulerSettings& rules, std::size_t apps) {
  std::vector<std::optional<Domain>> widest(apps);
  for (const AntiAffinity& rule : rules.anti_affinity) {
    for (const NameId app : rule.apps)
      widest[app] = std::max(widest[app], std::optional(rule.within));
  }
  return widest;
}

Affinity::Affinity(const SchedulerSettings& rules, const Fleet& fleet, std::size_t apps)
    : fleet_(&fleet), checks_(rules.anti_affinity.empty() ? 0 : apps) {
  Tally next = 0;
  for (const AntiAffinity& rule : rules.anti_affinity) {
    const std::optional<Tally> all = rule.max ? std::nullopt : std::optional(next++);
    for (const NameId app : rule.apps)
      checks_[app].push_back({rule.within, next++, all, rule.max.value_or(0)});
  }
}

std::uint64_t Affinity::key_of(Tally tally, Domain within, NodeId node) const {
  constexpr std::uint32_t kAlone = 1U << 31U;
  const std::optional<Location>& location = fleet_->nodes[node].location;
  const std::uint32_t domain = within == Domain::node || !location ? kAlone | node
                               : within == Domain::rack            ? location->rack
                                                                   : location->pod;
  return std::uint64_t{tally} << 32U | domain;
}

std::int32_t Affinity::counted(Tally tally, Domain within, NodeId node) const {
  const auto found = counts_.find(key_of(tally, within, node));
  return found == counts_.end() ? 0 : found->second;
}

void Affinity::count(NameId app, NodeId node, std::int32_t instances) {
  for (const Check& check : checks_[app]) {
    for (const std::optional<Tally> tally : {std::optional(check.own), check.with_rivals}) {
      if (!tally) continue;
      const std::uint64_t key = key_of(*tally, check.within, node);
      if ((counts_[key] += instances) == 0) counts_.erase(key);
    }
  }
}

std::int64_t Affinity::room(NameId app, NodeId node) const {
  std::int64_t room = std::numeric_limits<std::int64_t>::max();
  for (const Check& check : checks_[app]) {
    const std::int64_t own = counted(check.own, check.within, node);
    if (!check.with_rivals) {
      room = std::min(room, check.max - own);
    } else if (counted(*check.with_rivals, check.within, node) > own) {
      room = std::min(room, -own);
    }
  }
  return room;
}

}  // namespace berth
