#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "policies/placement/headroom_tables.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

using ::testing::ElementsAre;

constexpr Shape asks(Amount cores, Amount gpu, Amount gib = 0) {
  return {.request = {.cpu = cores * kCore, .memory = gib * kGiB, .gpu = gpu}};
}

// Jobs arrive a second apart, and the policy learns after nearly every one.
struct Scene : berth::testing::Setup {
  Scene() : Setup{.placement = "headroom", .parameters = {{"growth", 1.1}}} {}

  // Jobs that end at once: they leave nothing but what the policy learns.
  void teach(const Shape& shape, int jobs) {
    for (int job = 0; job < jobs; ++job) add({.submit = ++now * kSecond, .duration = 0}, shape);
  }

  JobId keep(const Shape& shape) { return add({.submit = ++now * kSecond}, shape); }

  Shape only_on(std::string_view models, Shape shape) {
    shape.gpu_models = workload.selectors.intern(models);
    return shape;
  }

  Placement placement_of(JobId job, const char* policy = "headroom") {
    const auto learning = parameters;
    placement = policy;
    if (placement != "headroom") parameters.clear();
    const RunResult result = run();
    parameters = learning;
    const auto placements = result.last_placements(job);
    EXPECT_EQ(placements.size(), 1) << policy;
    return placements.empty() ? Placement{} : placements.front();
  }

  // Under headroom, and then under best-fit.
  std::vector<NodeId> nodes_of(JobId job) {
    return {placement_of(job).node, placement_of(job, "best-fit").node};
  }

  Time now = 0;
};

TEST(Headroom, LeavesGpusWhatTheirJobsNeedBesideThem) {
  for (const Resource resource :
       {Resource::cpu, Resource::memory, Resource::disk, Resource::rdma}) {
    // The usual job takes 50 units with a GPU, so the first node has none to spare.
    Scene scene;
    NodeType type{.cpu = 100, .memory = 100, .disk = 100, .gpus = 2, .rnics = 1};
    scene.fleet.add_pool(type, 1);
    type = {.cpu = 200, .memory = 200, .disk = 200, .gpus = 2, .rnics = 2};
    scene.fleet.add_pool(type, 1);
    Shape shape = asks(0, kWholeGpu);
    shape.request[resource] = 50;
    scene.teach(shape, 20);
    shape.request[resource] = 90;
    EXPECT_THAT(scene.nodes_of(scene.keep(shape)), ElementsAre(1, 0)) << name_of(resource);
  }
}

TEST(Headroom, KeepsAScarceModelForTheJobsThatNeedIt) {
  for (const bool is_wanted : {true, false}) {
    Scene scene;
    scene.fleet.add_pool({.gpus = 1, .gpu_model = "T4"}, 1);
    scene.fleet.add_pool({.gpus = 1, .gpu_model = "A10"}, 3);
    // A quarter of the GPUs has either a half or an eighth of the demand that names a model.
    scene.teach(scene.only_on("T4", asks(0, kWholeGpu)), is_wanted ? 8 : 2);
    scene.teach(scene.only_on("A10", asks(0, kWholeGpu)), is_wanted ? 8 : 14);
    EXPECT_EQ(scene.placement_of(scene.keep(asks(0, kWholeGpu))).node, is_wanted ? 1 : 0);
  }
}

TEST(Headroom, KeepsTheOnlyNodeThatARareLargeJobFits) {
  Scene scene;
  scene.fleet.add_pool({.cpu = 128 * kCore, .gpus = 8}, 1);
  scene.fleet.add_pool({.cpu = 64 * kCore, .gpus = 8}, 1);
  scene.teach(asks(120, 8 * kWholeGpu), 1);
  scene.teach(asks(0, kWholeGpu), 200);
  EXPECT_THAT(scene.nodes_of(scene.keep(asks(0, kWholeGpu))), ElementsAre(1, 0));
}

TEST(Headroom, SavesAGapOnAGpuForTheShareThatFillsIt) {
  Scene scene;
  scene.fleet.add_pool({.gpus = 2}, 1);
  scene.teach(asks(0, 500), 20);
  scene.teach(asks(0, 700), 20);
  const JobId half = scene.keep(asks(0, 500));
  const JobId small = scene.keep(asks(0, 300));
  EXPECT_NE(scene.placement_of(small).gpus, scene.placement_of(half).gpus);
  EXPECT_EQ(scene.placement_of(small, "best-fit").gpus, scene.placement_of(half, "best-fit").gpus);
}

TEST(Headroom, LeavesCoresThatCommonJobsAddUpTo) {
  Scene scene;
  scene.fleet.add_pool({.cpu = 192 * kCore}, 2);
  scene.teach(asks(96, 0), 10);
  scene.teach(asks(64, 0), 10);
  scene.keep(asks(96, 0));
  // Beside the first, it would leave 32 cores that nothing fits.
  EXPECT_THAT(scene.nodes_of(scene.keep(asks(64, 0))), ElementsAre(1, 0));
}

TEST(Headroom, LeavesMemoryToGoWithTheCores) {
  Scene scene;
  scene.fleet.add_pool({.cpu = 64 * kCore, .memory = 256 * kGiB}, 1);
  scene.fleet.add_pool({.cpu = 64 * kCore, .memory = 512 * kGiB}, 1);
  scene.teach(asks(32, 0, 128), 20);
  EXPECT_THAT(scene.nodes_of(scene.keep(asks(32, 0, 256))), ElementsAre(1, 0));
}

TEST(Headroom, PutsJobsWithoutGpusOnNodesWithoutThem) {
  Scene scene;
  scene.fleet.add_pool({.cpu = 8 * kCore, .gpus = 1}, 1);
  scene.fleet.add_pool({.cpu = 64 * kCore}, 1);
  scene.keep(asks(4, kWholeGpu));
  EXPECT_THAT(scene.nodes_of(scene.keep(asks(4, 0))), ElementsAre(1, 0));
}

TEST(Headroom, PacksTightlyWhereNothingIsStranded) {
  Scene scene;
  for (const std::int32_t gpus : {128, 3, 8}) scene.fleet.add_pool({.gpus = gpus}, 1);
  std::vector<NodeId> nodes;
  for (int job = 0; job < 12; ++job) scene.keep(asks(1, kWholeGpu));
  for (const Placement& placement : scene.run().placements) nodes.push_back(placement.node);
  EXPECT_THAT(nodes, ElementsAre(1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 0));
}

TEST(Headroom, KnowsNothingOfLaterJobsOrOfDurations) {
  const auto placements = [](int later_jobs, std::optional<Time> duration) {
    Scene scene;
    scene.fleet.add_pool({.cpu = 32 * kCore, .gpus = 4, .gpu_model = "T4"}, 10);
    scene.fleet.add_pool({.cpu = 96 * kCore, .gpus = 8, .gpu_model = "A10"}, 10);
    scene.fleet.add_pool({.cpu = 64 * kCore}, 10);
    Random random(1, Stream::sample);
    for (int job = 0; job < 60; ++job) {
      const auto cores = static_cast<Amount>(1 + random.below(16));
      scene.add({.submit = ++scene.now * kSecond, .duration = duration},
                asks(cores, static_cast<Amount>(random.below(5)) * 250));
    }
    scene.teach(scene.only_on("T4", asks(2, 4 * kWholeGpu)), later_jobs);
    scene.teach(asks(40, 0), later_jobs);
    std::vector<Placement> first = scene.run().placements;
    first.resize(60);
    return first;
  };
  EXPECT_EQ(placements(0, std::nullopt), placements(100, kDay));
}

TEST(Headroom, LearnsEverMoreRarely) {
  berth::testing::Setup setup{.placement = "headroom"};
  setup.fleet.add_pool({.gpus = 8}, 1);
  const Task task{setup.workload.intern(asks(1, kWholeGpu))};
  const auto policy = setup.make_policy();
  for (int job = 0; job < 5000; ++job) policy->observe_arrival({&task, 1});
  EXPECT_EQ(policy->epoch(), 13);  // at 1, 2, 4 and so on to 4,096
}

TEST(HeadroomTables, ValueAGapByWhatFillsItAndHowSoon) {
  // A quarter of the arrivals are shares of 400, so a gap lets three pass for each that it takes.
  const std::vector<Arrivals> mix{{{.cpu = 2000, .gpu = 400}, 0, 1}, {{.gpu = 1000}, 0, 3}};
  const std::vector<ShareFill> fills = learn_share_fills(mix, 10);
  EXPECT_FLOAT_EQ(fills[399].gpu, 0);
  EXPECT_FLOAT_EQ(fills[799].gpu, 400 - 30);
  EXPECT_FLOAT_EQ(fills[800].gpu, 800 - 60);
  EXPECT_FLOAT_EQ(fills[800].cpu, 5 * fills[800].gpu);
  EXPECT_FLOAT_EQ(learn_share_fills(mix, 200)[400].gpu, 0);  // not worth the wait
}

TEST(HeadroomTables, StaySmallAndKeepTheOneLargeJobAmongThousandsOfShapes) {
  std::vector<Arrivals> mix;
  mix.reserve(2001);
  for (std::int32_t shape = 1; shape <= 2000; ++shape)
    mix.push_back({{.cpu = 37 * shape, .memory = shape * shape, .gpu = 1 + shape % 1000}, 0, 1e6});
  std::vector<float> cells;
  learn_core_waste(mix, {.cpu = 2'000'000'000, .memory = 2'000'000'000}, 1, cells);
  EXPECT_LE(cells.size(), 65 * 129);

  mix.push_back({{.gpu = 128 * kWholeDevice}, 0, 1});
  const std::vector<NodeType> types{{.gpus = 8}, {.gpus = 128}};
  const std::vector<std::int64_t> nodes{16, 1};
  const std::vector<Feasibility> feasibility{Feasibility(2)};
  const GpuDemand demand = learn_gpu_demand(mix, types, nodes, feasibility, 0.25);
  const std::size_t large = std::ranges::find(demand.kinds.gpus, 128) - demand.kinds.gpus.begin();
  ASSERT_LT(large, GpuKinds::kMost);
  // A fifth of the demand, on half of the GPUs.
  EXPECT_NEAR(demand.pressures[1].by_kind[large], 0.4, 1e-4);
  EXPECT_EQ(demand.pressures[0].by_kind[large], 0);
  EXPECT_NEAR(demand.pressures[0].total, 0.8, 1e-4);
}

}  // namespace
}  // namespace berth
