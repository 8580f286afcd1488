// Which batches the engine gives the GPU. That results stay the same is a property test of sim/.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cuda/device_scorer.hpp"
#include "tests/cuda/support/emulated_gpu.hpp"
#include "tests/support/setup.hpp"

namespace berth::cuda {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr std::size_t kNodes = 4 * kLanes;

class Recorder final : public BatchScorer {
 public:
  Recorder(const BuiltInPolicy& policy, const NodeSource& nodes, std::size_t break_even,
           std::vector<std::size_t>& sizes)
      : scorer_(emulation_.open(), policy, nodes), break_even_(break_even), sizes_(sizes) {}

  std::size_t break_even() const override { return break_even_; }

  void score(std::span<const Slot> changed, std::span<const BatchItem> items,
             std::span<Best> best) override {
    sizes_.push_back(items.size());
    scorer_.score(changed, items, best);
  }

 private:
  Emulation emulation_;
  DeviceScorer scorer_;
  std::size_t break_even_;
  std::vector<std::size_t>& sizes_;
};

// The number of shapes in each batch that the GPU gets, when jobs of three shapes take turns.
std::vector<std::size_t> batches(const std::string& placement, Time jobs, Time gap,
                                 std::size_t break_even) {
  testing::Setup setup{.placement = placement};
  setup.fleet.add_pool({.cpu = 64 * kCore, .gpus = 8}, kNodes);
  for (Time job = 0; job < jobs; ++job) {
    setup.add({.submit = job * gap, .duration = 1000},
              {.request = {.cpu = (1 + job % 3) * kCore, .gpu = kWholeGpu}});
  }
  std::vector<std::size_t> sizes;
  Simulation simulation = setup.simulation();
  dynamic_cast<BuiltInPolicy&>(*simulation.placement)
      .accelerate_with([&](const BuiltInPolicy& policy, const NodeSource& nodes) {
        return std::make_unique<Recorder>(policy, nodes, break_even, sizes);
      });
  const RunResult result = Engine(std::move(simulation)).finish();
  EXPECT_TRUE(result.placements == setup.run().placements);
  return sizes;
}

TEST(Engine, SendsAShapeWhenItFirstComes) {
  EXPECT_THAT(batches("best-fit", 6, 1, kNodes), ElementsAre(1, 1, 1));
}

TEST(Engine, SendsTheShapesOfOnePassTogether) {
  EXPECT_THAT(batches("best-fit", 6, 0, 3 * kNodes), ElementsAre(3));
}

// headroom relearns at the 4th, 8th, 16th and 32nd job. Before, it has too few shapes in use.
TEST(Engine, SendsTheShapesInUseWhenThePolicyHasRelearned) {
  EXPECT_THAT(batches("headroom", 40, 1, 3 * kNodes), ElementsAre(3, 3, 3, 3));
}

TEST(Engine, SendsNothingBelowTheBreakEven) {
  EXPECT_THAT(batches("best-fit", 6, 0, 3 * kNodes + 1), IsEmpty());
}

}  // namespace
}  // namespace berth::cuda
