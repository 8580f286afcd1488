// A request rewrite that sends the jobs which meet a mined rule to a cheaper pool, or shrinks their
// GPU share.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "analysis/mining/features.hpp"
#include "analysis/mining/rules.hpp"
#include "sim/model/fleet.hpp"

namespace berth {

struct DivertRule {
  std::optional<std::string> pool{};
  bool is_reserved = true;        // other jobs keep off the pool
  std::optional<Amount> share{};  // of each GPU that an instance asked for

  std::string keyword{};
  mining::Thresholds thresholds{};
  mining::FeatureOptions features{};
  double split = 0.5;              // the share of jobs that are submitted before it
  std::optional<Time> split_at{};  // in place of that
  bool replays_all = false;        // if not, the trace begins at the split
};

// Adds to Trace::rewrite_log. `fleet` is empty for a command that has none, and `gpu_memory` is
// that of its smallest GPU. Throws InputError.
Trace divert(const Trace& trace, const DivertRule& rule, std::span<const NodeType> fleet,
             std::optional<Amount> gpu_memory);

// Gives a node type the label by which diverted jobs find `pool`, or others avoid it.
void label_for_diversion(NodeType& type, const std::string& pool);

}  // namespace berth
