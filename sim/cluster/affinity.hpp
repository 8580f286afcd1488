// The rules on which apps may share a node, a rack or a pod, and in what numbers.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/settings.hpp"

namespace berth {

// By app: the widest domain of any rule on it. None for the jobs without an app.
std::vector<std::optional<Domain>> widest_rules(const SchedulerSettings& rules, std::size_t apps);

// Counts instances for the rules. A node with no location is a rack and a pod of its own.
class Affinity {
 public:
  // Keeps a reference to the fleet.
  Affinity(const SchedulerSettings& rules, const Fleet& fleet, std::size_t apps);

  // `instances` is negative when they leave.
  void count(NameId app, NodeId node, std::int32_t instances);

  // How many more instances of the app the rules allow on the node; negative if one is broken.
  std::int64_t room(NameId app, NodeId node) const;

 private:
  // Names a count that is kept for each domain of some kind.
  using Tally = std::uint32_t;

  struct Check {
    Domain within;
    Tally own;
    std::optional<Tally> with_rivals;  // for a separation; or else it is a cap
    std::int32_t max;
  };

  std::uint64_t key_of(Tally tally, Domain within, NodeId node) const;
  std::int32_t counted(Tally tally, Domain within, NodeId node) const;

  const Fleet* fleet_;
  std::vector<std::vector<Check>> checks_;  // by app
  std::unordered_map<std::uint64_t, std::int32_t> counts_;
};

}  // namespace berth
