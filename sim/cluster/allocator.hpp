// Hands out a fleet's resources to whole jobs, whether the fleet is real nodes or one pool.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "sim/cluster/job_classes.hpp"
#include "sim/model/result.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

// Bit z % 64 stands for zone z.
using ZoneMask = std::uint64_t;

inline constexpr ZoneMask kAllZones = ~ZoneMask{0};

// See NodeSets.
using NodeSetMask = std::uint64_t;

// The least that some waiting jobs need.
struct Need {
  Resources total{};
  Time estimate = 0;

  // Whether they found no room, and so need a released node that can take one of their instances.
  bool needs_release = false;
  Resources instance{};
  ZoneMask zones = kAllZones;
  bool may_preempt = false;
  NodeSetMask node_sets = 0;

  bool operator==(const Need&) const = default;
};

// The most that a pass has to offer, by default everything. It rules out most waiting jobs cheaply.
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

  // Jobs that share no node with a reservation must be looked at, since they may get their own.
  NodeSetMask unreserved = 0;

  bool admits(const Need& need) const {
    if ((need.node_sets & unreserved) != 0) return true;
    const auto& [total, instance] = need.may_preempt ? by_preempting : room;
    if (need.needs_release && ((zones & need.zones) == 0 || !covers(instance, need.instance)))
      return false;
    return covers(total, need.total) && (need.estimate <= window || covers(spare, need.total));
  }
};

class Cluster;
class Layout;
class Locality;

enum class Outcome : std::uint8_t {
  placed,
  no_room,   // no arrangement exists, and none will until something is released
  failed,    // the policy found none, but may after any change: tasks got in each other's way
  declined,  // the scheduler did not accept the places
};

// What stands against an instance on a node that it was given.
struct Refusal {
  NodeId node = 0;
  Reason reason = Reason::cpu;
  bool is_closed = false;
};

struct PlacementResult {
  Outcome outcome = Outcome::no_room;
  std::span<const Placement> placements{};  // valid until the allocator's next attempt
  Refusal refusal{};                        // of place_on()
};

// What can be asked of a cluster without changing it. Some answers fill caches.
class Capacity {
 public:
  virtual ~Capacity() = default;

  // False only if place() would find no room. For a simple job, true only if it would succeed.
  virtual bool may_fit(const JobClass& job) = 0;

  // Why place() would not succeed, if it would not.
  virtual std::optional<WaitCause> why_not(const JobClass& job, std::uint64_t draw) = 0;

  // A job that found no room fits after the nodes in `released` gain some only if its need fits
  // what is freed on them.
  virtual Need need(const JobClass& job) const = 0;
  virtual FreedCapacity freed_on(std::span<const NodeId> released) const = 0;

  // kUnlimited or near it for what is not modelled.
  virtual const Resources& free() const = 0;
  virtual Resources allocated() const = 0;
  virtual StrandedGpus stranded() = 0;

  // A pass that may try this many jobs, or more, does well to announce them.
  virtual std::size_t least_to_prepare() const { return SIZE_MAX; }
  virtual void prepare(std::span<const JobClass* const> /*jobs*/) {}

  // Null for a pooled fleet.
  virtual const Cluster* nodes() const { return nullptr; }
  virtual const Locality* locality() const { return nullptr; }  // null also without the rule
};

class Allocator : public Capacity {
 public:
  // Places all of the job's instances or none, and none on the nodes of `avoid`. `draw` selects
  // the random numbers, so that an attempt that is undone leaves no trace.
  virtual PlacementResult place(const JobClass& job, std::uint64_t draw,
                                std::span<const Placement> avoid) = 0;

  // Likewise, on nodes of the fleet: one for each instance in the order of the job's own tasks, or
  // one for them all.
  virtual PlacementResult place_on(const JobClass& job, std::span<const NodeId> nodes,
                                   std::uint64_t draw) = 0;

  // Takes exactly these places, which must be free; and gives them back.
  virtual void occupy(const JobClass& job, std::span<const Placement> placements) = 0;
  virtual void vacate(const JobClass& job, std::span<const Placement> placements) = 0;

  // Takes them only if no rule stands against it. Their nodes may be closed.
  virtual bool occupy_if_free(const JobClass& job, std::span<const Placement> placements) = 0;

  // A node takes nothing new while it has been closed more than 0 times. Not for a pooled fleet.
  virtual void close_node(NodeId /*node*/, std::int32_t /*times*/) {}
};

// Both start empty, and keep references to their arguments.
std::unique_ptr<Allocator> make_pooled_allocator(const Fleet& fleet);
std::unique_ptr<Allocator> make_node_allocator(const Layout& layout, const PlacementPolicy& policy,
                                               const SchedulerSettings& rules,
                                               std::size_t cache_bytes);

// The first resource of which `have` is short.
inline std::optional<WaitCause> shortage(const Resources& have, const Resources& need) {
  if (have.cpu < need.cpu) return WaitCause{Reason::cpu};
  if (have.memory < need.memory) return WaitCause{Reason::memory};
  if (have.disk < need.disk) return WaitCause{Reason::disk};
  if (have.gpu < need.gpu) return WaitCause{Reason::gpu};
  if (have.rdma < need.rdma) return WaitCause{Reason::rdma};
  return std::nullopt;
}

}  // namespace berth
