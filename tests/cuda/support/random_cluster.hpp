// Synthetic nodes in random states, with requests for them. It needs no engine, and so no Boost.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "policies/placement/formula_policy.hpp"
#include "tests/support/setup.hpp"

namespace berth::cuda {

enum class Mix : std::uint8_t {
  usual,  // nodes of 0 to 8 GPUs, partly used
  odd,    // also nodes of 128 GPUs, GPU memory, and resources that are not modelled
  alike,  // all of one type and empty, so that all tie
  full,   // no request fits
};

class RandomCluster final : public NodeSource {
 public:
  RandomCluster(std::size_t nodes, std::size_t shapes, Mix mix, std::uint64_t seed);

  std::size_t size() const override { return builds_.size(); }
  std::span<const NodeBlock> blocks() const override { return blocks_; }
  std::span<const Fingerprint> fingerprints() const override { return {}; }
  NodeView view(Slot slot) const override;

  // Draws new states for `count` distinct nodes, or all if they are fewer, and returns their slots.
  std::vector<Slot> change(std::size_t count);

  // Ceilings for the nodes from `first_block` on; each node is open with a chance of `share`.
  std::vector<ScoreBlock> ceilings(std::size_t first_block, std::size_t blocks, double share);

  std::span<const Request> requests() const { return requests_; }

  // It keeps references to this. `weighted` gets a weight for every term.
  std::unique_ptr<BuiltInPolicy> make_policy(std::string_view name, Backend backend);

  // Shows the policy the arrivals of some jobs, which are the same for the same arguments.
  void show_arrivals(PlacementPolicy& policy, std::size_t first, std::size_t count) const;

 private:
  template <class Value>
  Value any_of(std::initializer_list<Value> values) {
    return values.begin()[random_.below(values.size())];
  }
  NodeType any_type(std::size_t index);
  Shape any_shape();
  std::int32_t any_free(std::int32_t capacity);
  void draw_state(Slot slot);

  Mix mix_;
  Random random_;
  testing::Setup setup_;
  std::vector<Request> requests_;
  std::vector<NodeBuild> builds_;
  std::vector<NodeBlock> blocks_;
  std::vector<std::int32_t> devices_;
};

}  // namespace berth::cuda
