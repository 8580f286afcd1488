// Gives a fleet's nodes their places in the network.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/model/fleet.hpp"

namespace berth {

// How pools share the places.
enum class Mix : std::uint8_t {
  none,   // one after the other, in node order
  racks,  // a rack holds one pool, and each pool's racks are spread evenly among the others
  nodes,  // each pool's nodes are spread evenly among the others
};

// The places of the nodes that have one, pod by pod and rack by rack, numbered in that order.
std::vector<Location> places_of(const Fleet& fleet);

// Takes the first of `places`, which are as places_of gives them, and at least one for each node.
void fill_places(Fleet& fleet, std::span<const Location> places, Mix mix);

}  // namespace berth
