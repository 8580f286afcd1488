// The machines that a run is given. What is free on them during the run is in Cluster.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "base/units.hpp"

namespace berth {

using NodeId = std::uint32_t;  // position in Fleet::nodes

inline constexpr std::int64_t kMaxNodes = 5'000'000;

// Limits on one node of a fleet that is not pooled. Amounts fit 32 bits, for vector scoring.
inline constexpr std::int32_t kMaxDevicesPerNode = 128;
inline constexpr Amount kMaxNodeAmount = std::numeric_limits<std::int32_t>::max() - 1;

// Watts that one node draws with nothing allocated, and with everything.
struct Power {
  double idle = 0;
  double peak = 0;

  auto operator<=>(const Power&) const = default;
};

// What the nodes of one pool have in common. CPU, memory or disk left out never limits.
struct NodeType {
  std::string pool{};
  std::optional<Amount> cpu{};
  std::optional<Amount> memory{};
  std::optional<Amount> disk{};
  std::int32_t gpus = 0;
  std::string gpu_model{};
  std::optional<Amount> gpu_memory{};  // MiB on each device
  std::int32_t rnics = 0;
  std::vector<std::string> accepts{};  // roles; empty takes all
  std::vector<std::string> labels{};   // "key=value"
  std::optional<double> price{};       // per node-hour
  std::optional<Power> power{};
  std::vector<std::string> model_aliases{};  // what the jobs call its GPU model; see alias_models()

  // Of `count` such nodes; kUnlimited for what is not modelled.
  Resources capacity(std::int64_t count = 1) const;

  bool takes_role(std::string_view role) const;

  // The first amount that is too large for a node of a fleet that is not pooled.
  struct Excess {
    std::string_view key;  // as a scenario names it
    std::string limit;
  };
  std::optional<Excess> too_large() const;

  bool operator==(const NodeType&) const = default;
};

// A node's place in the network. Racks and pods are each numbered from 0 over the whole fleet.
struct Location {
  std::uint32_t rack = 0;
  std::uint32_t pod = 0;
};

struct Node {
  std::string name{};      // unique in its fleet
  std::uint32_t type = 0;  // position in Fleet::types
  std::optional<Location> location{};
};

struct Fleet {
  std::vector<NodeType> types{};
  std::vector<Node> nodes{};
  bool pooled = false;  // merged into one ideal node

  const NodeType& type_of(NodeId node) const { return types[nodes[node].type]; }

  // Adds `count` nodes named "<pool>-0", "<pool>-1" and so on.
  void add_pool(NodeType type, std::int64_t count);

  // Fills racks with the nodes in order, and pods with the racks.
  void arrange(std::int64_t nodes_per_rack, std::int64_t racks_per_pod);

  // The sum over all nodes; kUnlimited for a resource that any node leaves out.
  Resources capacity() const;

  bool has_racks() const;

  std::vector<std::int64_t> count_by_type() const;

  // Per hour; none unless every node has a price.
  std::optional<double> price() const;
};

// A node takes new work while it has had as many `open` as all the others together.
struct NodeChange {
  enum class Kind : std::uint8_t {
    absent,  // at time 0, for a node that is added later
    drain,   // its jobs run on
    fail,    // its jobs are evicted
    open,
  };

  Time time = 0;
  NodeId node = 0;
  Kind kind = Kind::open;
  Kind ends = Kind::open;  // for `open`: what it puts an end to

  std::int32_t closures() const { return kind == Kind::open ? -1 : 1; }
};

// A node that works for an exponential time, is out for `repair`, and so on.
struct FailingNode {
  NodeId node = 0;
  Random draws;
  Time mtbf = 0;
  Time repair = 0;
  Time until = kForever;  // no failure begins later
};

}  // namespace berth
