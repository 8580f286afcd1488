// The emulation stands in for a GPU only if it catches what a GPU would punish.
#include <gtest/gtest.h>

#include "cuda/buffers.hpp"
#include "tests/cuda/support/emulated_gpu.hpp"
#include "tests/cuda/support/emulated_grid.hpp"
#include "tests/cuda/support/random_cluster.hpp"

namespace berth::cuda {
namespace {

TEST(Emulation, RunsEveryThreadOfEveryBlockOnceAndOutOfOrder) {
  Random random(1, Stream::ties);
  std::vector<std::uint32_t> visited;
  EmulatedBlock::run({3, 2}, random, [&](EmulatedBlock& block) {
    block.each_thread([&](std::uint32_t thread) {
      visited.push_back((block.y() * 3 + block.x()) * kThreads + thread);
    });
  });
  std::vector<std::uint32_t> all(std::size_t{6} * kThreads);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_NE(visited, all);
  std::ranges::sort(visited);
  EXPECT_EQ(visited, all);
}

TEST(Emulation, StopsAKernelThatLeavesItsBuffer) {
  Emulation emulation;
  const auto device = emulation.open();
  const Buffer<NodeBlock> blocks(*device, Memory::device, 1);
  Shuttle<NodeDelta> deltas(*device, 0);
  const auto update = [&](Slot slot) {
    deltas.upload(std::array{NodeDelta{slot}});
    device->launch(0, NodeUpdate{{blocks.span()}, deltas.on_device()});
    device->wait(0);
  };
  update(kLanes - 1);
  EXPECT_THROW(update(kLanes), std::out_of_range);
}

TEST(Emulation, RefusesHostMemoryAndFreedMemory) {
  Emulation emulation;
  const auto device = emulation.open();
  RandomCluster cluster(1, 1, Mix::usual, 1);
  const auto with_tables_on_the_host = cluster.make_policy("fgd", Backend::scalar);
  Shuttle<Piece> pieces(*device, 0);
  pieces.upload(std::array{Piece{}});
  device->launch(0, with_tables_on_the_host->formula(),
                 {.pieces = pieces.on_device(), .most_nodes = 1});
  EXPECT_THROW(device->wait(0), std::logic_error);

  device->clear(0, Buffer<Key>(*device, Memory::device, 1).data(), sizeof(Key));
  EXPECT_THROW(device->wait(0), std::logic_error);
}

TEST(Emulation, DeliversNothingBeforeTheWait) {
  Emulation emulation;
  const auto device = emulation.open();
  Shuttle<Key> keys(*device, 1);
  keys.reset(1);
  keys.clear();
  keys.download();
  EXPECT_NE(keys.on_host()[0], 0U);
  device->wait(1);
  EXPECT_EQ(keys.on_host()[0], 0U);
}

// A table that for_each_table() leaves out would stay in host memory, which only a real GPU minds.
// Here it is freed, which ASan reports.
TEST(Formulas, ListEveryTableThatTheyRead) {
  RandomCluster cluster(60, 12, Mix::usual, 1);
  for (const PlacementInfo& info : placement_policies()) {
    auto policy = cluster.make_policy(info.name, Backend::scalar);
    cluster.show_arrivals(*policy, 0, 20);
    const auto check = [&]<class Policy>(Policy formula) {
      const auto all_scores = [&] {
        std::vector<Score> scores;
        for (const Request& request : cluster.requests()) {
          for (Slot slot = 0; slot < cluster.size(); ++slot) {
            scores.push_back(score_lane(formula, request.demand, cluster.blocks()[slot / kLanes],
                                        slot % kLanes));
            if constexpr (ScoresDevices<Policy>) {
              if (scores.back() >= 0) scores.back() = formula(request, cluster.view(slot)).score;
            }
          }
        }
        return scores;
      };
      const std::vector<Score> expected = all_scores();
      std::vector<std::shared_ptr<void>> copies;
      formula.for_each_table([&]<class Value>(std::span<const Value>& table) {
        auto copy = std::make_shared<std::vector<Value>>(table.begin(), table.end());
        table = *copy;
        copies.push_back(std::move(copy));
      });
      policy.reset();
      EXPECT_EQ(all_scores(), expected) << info.name;
    };
    std::visit(check, policy->formula());
  }
}

}  // namespace
}  // namespace berth::cuda
