// A fleet's network: a tree of hosts, rack switches, pod switches and one core.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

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

}  // namespace berth
