// A fleet's network, and how a run's instances were spread over it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/run/network.hpp"
#include "analysis/run/replay.hpp"
#include "sim/model/fleet.hpp"
#include "sim/model/reason.hpp"

namespace berth {

// From the leaves up. Two instances "cross" a level if they are in different parts of it.
enum class Level : std::uint8_t { node, rack, pod };

inline constexpr std::array kLevels{Level::node, Level::rack, Level::pod};

constexpr std::string_view name_of(Level level) {
  return std::array<std::string_view, kLevels.size()>{"node", "rack",
                                                      "pod"}[static_cast<std::size_t>(level)];
}

template <class Value>
using PerLevel = EnumArray<Level, Value, kLevels.size()>;

// A tree of hosts, rack switches, pod switches and one core.
class Network {
 public:
  using Vertex = std::uint32_t;  // a host's is its NodeId

  // A node that has no place gets a rack and a pod to itself.
  explicit Network(const Fleet& fleet);

  std::size_t size() const { return towards_core_.size(); }
  std::int64_t count(Level level) const { return counts_[level]; }

  // The host, and the switches between it and the core.
  PerLevel<Vertex> path(NodeId node) const {
    const Vertex rack = towards_core_[node];
    return {{node, rack, towards_core_[rack]}};
  }

 private:
  std::vector<Vertex> towards_core_;
  PerLevel<std::int64_t> counts_;
};

// How far apart the instances that talk to each other were placed. Each pair counts for as long as
// both its instances run.
struct Crossings {
  double mean_pairs = 0;
  PerLevel<double> share{};  // of the pairs, that cross the level; 0 if there are none
};

// Both count instances under each switch, and never go through the pairs. The fleet must not be
// pooled.
Crossings crossings_between_roles(const FinishedRun& run, const Network& network);  // of one app
Crossings crossings_within_gangs(const FinishedRun& run, const Network& network);

// Of the node or rack that holds most of the app, after each instant.
struct Loss {
  std::int64_t instances = 0;  // the most ever
  NodeId node = 0;             // where that first was; for a rack, one of its nodes
  Time time = 0;
  double share = 0;       // the largest ever, of the app's running instances
  double mean_share = 0;  // over the time in which the app ran
};

// How much of an app the loss of one node, or of one rack, could have taken.
struct Exposure {
  NameId app = kNoName;
  std::int64_t peak_instances = 0;
  Loss node{};
  Loss rack{};
};

// For each app that ran in the period of the totals, in the order of the trace. The fleet must not
// be pooled.
std::vector<Exposure> exposures_of(const FinishedRun& run, const Network& network);

}  // namespace berth
