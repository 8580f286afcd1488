// How much of each app the loss of one node, or of one rack, could have taken.
#pragma once

#include <vector>

#include "analysis/network.hpp"
#include "analysis/node_replay.hpp"

namespace berth {

// Of the node or rack that holds most of the app, after each instant.
struct Loss {
  std::int64_t instances = 0;  // the most ever
  NodeId node = 0;             // where that first was; for a rack, one of its nodes
  Time time = 0;
  double share = 0;       // the largest ever, of the app's running instances
  double mean_share = 0;  // over the time in which the app ran
};

struct Exposure {
  NameId app = kNoName;
  std::int64_t peak_instances = 0;
  Loss node{};
  Loss rack{};
};

// For each app that ever ran, in the order of the trace. The fleet must not be pooled.
std::vector<Exposure> exposures_of(const FinishedRun& run, const Network& network);

}  // namespace berth
