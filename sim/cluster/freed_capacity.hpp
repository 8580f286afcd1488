// A cheap test that rules out most waiting jobs without asking the allocator.
#pragma once

#include <cstdint>

#include "sim/scoring/policy.hpp"

namespace berth {

// Bit z % 64 stands for zone z.
using ZoneMask = std::uint64_t;

inline constexpr ZoneMask kAllZones = ~ZoneMask{0};

// The least that some waiting jobs need.
struct Need {
  Resources total{};
  Time estimate = 0;

  // Whether they found no room, and so need a released node that can take one of their instances.
  bool needs_release = false;
  Resources instance{};
  ZoneMask zones = kAllZones;
  bool may_preempt = false;

  bool operator==(const Need&) const = default;
};

// The most that a pass has to offer. By default, everything.
struct FreedCapacity {
  struct Room {
    Resources total = kBoundless;
    Resources instance = kBoundless;  // on any one of the nodes released since the last pass
  };

  Room room{};
  Room by_preempting{};
  ZoneMask zones = kAllZones;  // of the released nodes

  // Beside a reservation, a job must end within the window or make do with what is spare.
  Time window = kForever;
  Resources spare = kBoundless;

  bool admits(const Need& need) const {
    const auto& [total, instance] = need.may_preempt ? by_preempting : room;
    if (need.needs_release && ((zones & need.zones) == 0 || !covers(instance, need.instance)))
      return false;
    return covers(total, need.total) && (need.estimate <= window || covers(spare, need.total));
  }
};

}  // namespace berth
