// How far apart the instances that talk to each other were placed.
#pragma once

#include "analysis/network.hpp"
#include "analysis/node_replay.hpp"

namespace berth {

// Each pair counts for as long as both its instances run.
struct Crossings {
  double mean_pairs = 0;
  PerLevel<double> share{};  // of the pairs, that cross the level; 0 if there are none
};

// Both count instances under each switch, and never go through the pairs. The fleet must not be
// pooled.
Crossings crossings_between_roles(const FinishedRun& run, const Network& network);  // of one app
Crossings crossings_within_gangs(const FinishedRun& run, const Network& network);

}  // namespace berth
