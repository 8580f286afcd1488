#include <array>
#include <limits>

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "policies/registry.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

// 16 cores, 64 GiB and 4 GPUs, of which half, a quarter and three quarters are free. It has no
// RNIC, and its disk is not modelled.
constexpr NodeState kNode{.free = {8000, 16384, std::numeric_limits<std::int32_t>::max(), 3000, 0},
                          .per_unit = {1.0F / 16000, 1.0F / 65536, 0, 1.0F / 4000, 0},
                          .gpu_room = 2000};

std::unique_ptr<PlacementPolicy> make_placement(std::string_view name, Backend backend) {
  berth::testing::Setup setup{.placement = std::string(name), .backend = backend};
  setup.fleet.add_pool({}, 1);
  return setup.make_policy();
}

Score score_of(const PlacementPolicy& policy, const Demand& demand) {
  NodeBlock block;
  block.store(3, kNode);
  ScoreBlock scores;
  policy.score(demand, {&block, 1}, {&scores, 1});
  return scores.lanes[3];
}

TEST(Formulas, GiveTheScoresWorkedOutByHand) {
  // A quarter, an eighth and a quarter of the node.
  constexpr Demand kDemand{.cpu = 4000, .memory = 8192, .disk = 100, .gpu = 1000};
  const ParameterValues weights{{2, 1, 1, 4, 0}};
  const PolicyInputs inputs{weights, {}, {}, {}};
  const std::vector<std::pair<const char*, double>> cases{
      {"best-fit", 1 - (2 * 0.25 + 0.125 + 4 * 0.5) / 8},
      {"spread", 1 - (2 * 0.75 + 0.875 + 4 * 0.5) / 8},
      {"dot-product", (2 * 0.5 * 0.25 + 0.25 * 0.125 + 4 * 0.75 * 0.25) / 8},
      {"first-fit", 0},
      {"random", 0},
  };
  for (const auto& [name, expected] : cases) {
    EXPECT_NEAR(
        score_of(*built_in_policies()->placement(name).make(inputs, Backend::scalar), kDemand) *
            0x1p-30,
        expected, 1e-6)
        << name;
  }
}

TEST(Formulas, NameTheFirstRuleThatANodeBreaks) {
  const auto policy = make_placement("best-fit", Backend::simd);
  EXPECT_EQ(reason_of(score_of(*policy, {.cpu = 8001, .memory = 99'999})), Reason::cpu);
  EXPECT_EQ(reason_of(score_of(*policy, {.memory = 16'385, .gpu = 4000})), Reason::memory);
  EXPECT_EQ(reason_of(score_of(*policy, {.gpu = 3000, .rdma = 1})), Reason::gpu);
  EXPECT_EQ(reason_of(score_of(*policy, {.rdma = 1})), Reason::rdma);
}

TEST(Backends, GiveTheSameBits) {
  Random random(1, Stream::sample);
  const auto up_to = [&](std::int32_t most) {
    return static_cast<std::int32_t>(random.below(most + 1));
  };
  std::vector<NodeBlock> nodes(37);
  for (std::size_t index = 0; index < nodes.size() * kLanes; ++index) {
    NodeState node{.gpu_room = up_to(8000), .rdma_room = up_to(100)};
    for (const Resource resource : kResources) {
      const std::int32_t capacity = 1 + up_to(2'000'000'000 >> up_to(20));
      node.free[resource] = up_to(capacity);
      node.per_unit[resource] = 1 / static_cast<float>(capacity);
    }
    nodes[index / kLanes].store(index % kLanes, node);
  }
  for (const PlacementInfo& info : placement_policies()) {
    const Demand demand{up_to(2000), up_to(2000), up_to(2000), up_to(1000), up_to(20)};
    std::vector<ScoreBlock> scalar(nodes.size());
    std::vector<ScoreBlock> simd(nodes.size());
    make_placement(info.name, Backend::scalar)->score(demand, nodes, scalar);
    make_placement(info.name, Backend::simd)->score(demand, nodes, simd);
    for (std::size_t block = 0; block < nodes.size(); ++block)
      ASSERT_EQ(scalar[block].lanes, simd[block].lanes) << info.name;
  }
}

TEST(Placement, RandomIsUniformOverTheNodesThatFit) {
  // With 400 nodes that do not fit, most choices come from the list and not from a guess.
  for (const int too_small : {1, 400}) {
    berth::testing::Setup setup{.placement = "random"};
    setup.fleet.add_pool({.cpu = kCore}, 4);
    setup.fleet.add_pool({.cpu = 1}, too_small);
    for (Time submit = 0; submit < 4000; ++submit)
      setup.add({.submit = submit, .duration = 0}, {.request = {.cpu = kCore}});
    std::array<int, 4> counts{};
    for (const Placement& placement : setup.run().placements) ++counts.at(placement.node);
    for (const int count : counts) EXPECT_NEAR(count, 1000, 100);
  }
}

TEST(Placement, ShuffledTiesFollowTheSeedButLeaveFirstFitAlone) {
  berth::testing::Setup setup{.rules = {.ties = Ties::shuffled}};
  setup.fleet.add_pool({.cpu = kCore}, 1000);
  setup.add({}, {.request = {.cpu = 1}});
  const auto chosen = [&](const char* policy, std::uint64_t seed) {
    setup.placement = policy;
    setup.rules.seed = seed;
    return setup.run().placements.front().node;
  };
  EXPECT_EQ(chosen("first-fit", 1), 0);
  EXPECT_EQ(chosen("best-fit", 1), chosen("spread", 1));
  EXPECT_NE(chosen("best-fit", 1), chosen("best-fit", 2));
}

TEST(Estimators, ReadTheTrace) {
  const auto estimate = [&](const char* name, const Job& job) {
    berth::testing::Setup setup{.estimator = name};
    setup.fleet.add_pool({}, 1);
    setup.add(job, {});
    Engine engine(setup.simulation());
    engine.run_until(job.submit);
    return engine.state().estimate(0);
  };
  EXPECT_EQ(estimate("oracle", {.submit = 5, .deletion = 12}), 7);
  EXPECT_EQ(estimate("oracle", {}), kForever);
  EXPECT_EQ(estimate("requested", {.duration = 10, .time_limit = 60}), 60);
  EXPECT_EQ(estimate("requested", {.duration = 70, .time_limit = 60}), 70);
  EXPECT_EQ(estimate("column", {.duration = 70, .estimate = 3}), 3);
}

TEST(Estimators, HistoryGoesByTheMostSimilarFinishedJobs) {
  berth::testing::Setup setup;
  const auto job = [&](NameId user, NameId group, Amount gpu) {
    const JobId id =
        setup.add({.duration = 1, .user = user, .group = group}, {.request = {.gpu = gpu}});
    return JobView(setup.workload, id);
  };
  const auto history = policy_named(estimators(), "history").make();
  EXPECT_EQ(history->estimate(job(1, 1, 500), 1), kHour);
  history->observe_finish(job(1, 1, 500), 10);
  history->observe_finish(job(1, 1, 500), 30);
  history->observe_finish(job(1, 1, 1000), 80);
  history->observe_finish(job(1, 2, 500), 280);
  history->observe_finish(job(2, 1, 500), 600);
  EXPECT_EQ(history->estimate(job(1, 1, 500), 1), 20);
  EXPECT_EQ(history->estimate(job(1, 1, 250), 1), 40);
  EXPECT_EQ(history->estimate(job(1, 3, 500), 1), 100);
  EXPECT_EQ(history->estimate(job(3, 1, 500), 1), 200);
}

}  // namespace
}  // namespace berth
