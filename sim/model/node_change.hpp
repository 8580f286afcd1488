// Nodes that come and go during a run.
#pragma once

#include <cstdint>

#include "sim/model/fleet.hpp"

namespace berth {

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

}  // namespace berth
