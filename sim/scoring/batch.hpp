// Scoring many requests against many nodes at once: what every back end offers the engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/scoring/node_view.hpp"

namespace berth {

// A node's position in the order that breaks ties. State and scores are stored by slot, so that
// the first of equal scores is the winner.
using Slot = std::uint32_t;

// Stands for all that a NodeView shows. See fingerprint_of().
using Fingerprint = std::uint64_t;

// The nodes of one cluster as they stand, by slot.
class NodeSource {
 public:
  virtual std::size_t size() const = 0;
  virtual std::span<const NodeBlock> blocks() const = 0;
  virtual NodeView view(Slot slot) const = 0;

  // May be empty, and then no score is remembered.
  virtual std::span<const Fingerprint> fingerprints() const = 0;

 protected:
  ~NodeSource() = default;
};

// One request, against the nodes of some blocks.
struct BatchItem {
  Request request{};

  // From `first_block` on: kMaxScore for the nodes that admit it, and kMinScore for all other
  // lanes. Never empty. Items with the same `admission` have the same of both, for as long as the
  // scorer lives.
  std::uint32_t admission = 0;
  std::size_t first_block = 0;
  std::span<const ScoreBlock> ceilings{};

  // Takes a block of scores for each of the ceilings; empty if only the best is wanted.
  std::span<ScoreBlock> scores{};
};

// The highest score, which is a refusal if no node fits, and the lowest slot that has it.
struct Best {
  Score score = kMinScore;
  Slot slot = 0;

  bool operator==(const Best&) const = default;
};

// A node scores the least of its ceiling and PlacementPolicy::score(). If that is 0 or more, and
// the policy scores devices, it scores choose() instead, or 0 if it is short of GPU memory.
class BatchScorer {
 public:
  virtual ~BatchScorer() = default;

  // From this many pairs of a request and a node on, a batch is worth sending here.
  virtual std::size_t break_even() const { return 0; }

  // `changed` lists, once each, at least the nodes that have changed since the last call. The first
  // call takes all nodes from the source. Scores are those of the policy's present epoch. `best`
  // has one place for each item, or is empty if it is not wanted.
  virtual void score(std::span<const Slot> changed, std::span<const BatchItem> items,
                     std::span<Best> best) = 0;
};

}  // namespace berth
