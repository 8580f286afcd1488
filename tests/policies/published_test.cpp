// The policies that others have published, on cases worked out from their definitions.
#include <cmath>

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "policies/placement/fgd.hpp"
#include "tests/policies/scoring.hpp"

namespace berth::testing {
namespace {

using Scenario = testing::Setup;

struct Case {
  const char* policy;
  const char* situation;
  Resources request;
  OneNode node;
  double expected;
};

TEST(Atc23, BaselinesGiveThePapersPoints) {
  const Resources share{.cpu = 8000, .gpu = 300};
  const Resources pair{.cpu = 8000, .gpu = 2000};
  const Resources cores{.cpu = 8000};
  const std::vector<Case> cases{
      {"atc23-best-fit", "56/128 and 1.7/8 left", share, {64'000, {1000, 1000}}, 67},
      {"atc23-best-fit", "beyond the paper's largest node", cores, {392'000, {}}, -50},
      {"atc23-dot-product", "1/2 x 1/16 + 1/4 x 1/4", pair, {64'000, {1000, 1000}}, 95},
      {"gpu-clustering", "only shares there", share, {64'000, {500, 1000}}, 75 + 20},
      {"gpu-clustering", "shares and others", share, {64'000, {500, 0}, {0, 1}}, 50 + 23},
      {"gpu-clustering", "nothing there", share, {64'000, {1000, 1000}}, 25 + 18},
      {"gpu-clustering",
       "two singles are no pair",
       pair,
       {64'000, {0, 0, 1000, 1000}, {1, 1, 0, 0}},
       18},
      {"gpu-clustering", "a pair there", pair, {64'000, {0, 0, 1000, 1000}, {2, 2, 0, 0}}, 75 + 18},
      {"gpu-clustering", "no GPU asked for", cores, {64'000, {500}}, 0},
      {"gpu-packing", "an idle node", share, {64'000, {1000, 1000}}, 31},
      {"gpu-packing", "whole GPUs", pair, {64'000, {0, 1000, 1000}}, 48},
      {"gpu-packing", "a share opens a GPU", share, {64'000, {200, 1000}}, 49},
      {"gpu-packing", "the tightest that holds it", share, {64'000, {200, 790, 450}}, 96},
  };
  for (const Case& each : cases) {
    EXPECT_EQ(value_of({.placement = each.policy}, each.request, each.node), each.expected)
        << each.policy << ": " << each.situation;
  }
}

TEST(Kubernetes, StrategiesTruncateAsKubeSchedulerDoes) {
  const OneNode node{.free_cpu = 5000, .gpus = {0, 1000, 1000}, .cpu = 6000};
  const auto score = [&](const char* policy, const Resources& request, double gpu_weight = 0) {
    return value_of({.placement = policy, .parameters = {{"gpu", gpu_weight}}}, request, node);
  };
  const Resources request{.cpu = 3000, .memory = 500, .gpu = 1000};
  EXPECT_EQ(score("kube-least-allocated", request), (33 + 50) / 2);
  EXPECT_EQ(score("kube-most-allocated", request), (66 + 50) / 2);
  EXPECT_EQ(score("kube-most-allocated", request, 3), 62);  // (66 + 50 + 3 x 66) / 5
  EXPECT_EQ(score("kube-most-allocated", {.cpu = 3000, .memory = 500}, 3), 58);
  EXPECT_EQ(score("kube-least-allocated", {}), 80);  // 100m and 200Mi: (81 + 80) / 2
}

TEST(Weighted, AddsUpItsTerms) {
  const OneNode node{.free_cpu = 32'000, .gpus = {1000, 1000, 700, 1000}, .rnics = {100, 60}};
  const Resources request{.cpu = 16'000, .memory = 100, .gpu = 500, .rdma = 40};
  const std::map<std::string_view, double> terms{
      {"cpu_free", 0.25},  {"memory_free", 0.9},
      {"disk_free", 0},    {"gpu_free", 0.8},
      {"rdma_free", 0.6},  {"alignment", (0.5 * 0.25 + 0.1 + 0.925 * 0.125 + 0.8 * 0.2) / 5},
      {"imbalance", 0.65}, {"stranded_gpu", 0.55},
      {"empty_node", 0},   {"gpu_gap", 0.2},
      {"rnic_gap", 0.2}};
  for (const Parameter& term : built_in_policies()->placement("weighted").parameters) {
    EXPECT_NEAR(value_of({.placement = "weighted", .parameters = {{term.name, -3}}}, request, node),
                -3 * terms.at(term.name), 1e-5)
        << term.name;
  }
  EXPECT_NEAR(
      value_of({.placement = "weighted", .parameters = {{"empty_node", -2}, {"cpu_free", 1}}},
               request, {.gpus = {1000}, .rnics = {100}}),
      -2 + 0.75, 1e-5);
}

Scenario with_mix(const std::vector<std::pair<Resources, int>>& mix) {
  Scenario setup{.placement = "fgd"};
  setup.fleet.add_pool({.cpu = 64 * kCore, .gpus = 4}, 1);
  for (const auto& [request, count] : mix) setup.add({}, {.request = request}, count);
  return setup;
}

TEST(Fgd, TypicalPodsAreTheCommonestNinetyFivePercent) {
  const Scenario setup = with_mix({{{.cpu = 1000, .memory = 1, .gpu = 500}, 30},
                                   {{.cpu = 1000, .memory = 2, .gpu = 500}, 30},
                                   {{.cpu = 1000, .gpu = 2000}, 5},
                                   {{.cpu = 2000}, 5},
                                   {{.cpu = 4000, .gpu = 1000}, 30}});
  const TypicalPods typical(setup.fleet, setup.workload);
  const auto pods = typical.fragmentation().pods;
  ASSERT_EQ(pods.size(), 3);
  EXPECT_DOUBLE_EQ(pods[0].popularity, 60.0 / 95);
  EXPECT_EQ(pods[2].cpu, 2000);  // of equal counts, the one with more CPU
  // Shares waste the 400; whole GPUs lack CPU, and CPU pods use no GPU, so for them all is waste.
  const std::vector<std::int32_t> gpus{400, 600, 1000, 0};
  EXPECT_DOUBLE_EQ(typical.fragmentation()(GpuTrial(3000, gpus), 0), (60 * 400 + 35 * 2000) / 95.0);
}

// Every trial measured afresh on a copy of the node, and put through the real sigmoid.
TEST(Fgd, ChoosesAsItsDefinitionSays) {
  const Scenario setup = with_mix({{{.cpu = 3000, .gpu = 810}, 5},
                                   {{.cpu = 9000, .gpu = 1000}, 4},
                                   {{.cpu = 2000, .gpu = 300}, 3},
                                   {{.cpu = 8000}, 3},
                                   {{.cpu = 1000, .gpu = 460}, 2},
                                   {{.cpu = 20'000, .gpu = 2000}, 2}});
  const TypicalPods typical(setup.fleet, setup.workload);
  const auto measure = [&](const OneNode& node) {
    return typical.fragmentation()(GpuTrial(node.free_cpu, node.gpus), 0);
  };
  const auto policy = setup.make_policy();
  Random random(1, Stream::sample);
  for (int trial = 0; trial < 5000; ++trial) {
    OneNode node{static_cast<std::int32_t>(20 + random.below(20)) * 1000, {0, 0, 1000, 1000}};
    for (std::int32_t& free : std::span(node.gpus).first(2))
      free = std::array{0, 190, 540, 700, 1000}[random.below(5)];
    random.shuffle(std::span(node.gpus));
    const Request request = request_of(setup.workload, static_cast<ShapeId>(random.below(6)));

    Choice expected{-1};
    for (std::int32_t gpu = 0; gpu < 4; ++gpu) {
      if (request.is_share() && node.gpus[gpu] < request.demand.gpu) continue;
      OneNode after = node;
      after.free_cpu -= request.demand.cpu;
      if (request.is_share()) after.gpus[gpu] -= request.demand.gpu;
      for (int left = request.whole_gpus(); left > 0; --left)
        *std::ranges::find(after.gpus, 1000) = 0;
      const auto points =
          static_cast<Score>(1 / (1 + std::exp(-((measure(node) - measure(after)) / 1000))) * 100);
      if (points > expected.score) expected = {points, request.is_share() ? gpu : kUsualDevice};
    }
    const Choice choice = policy->choose(request, node.view());
    ASSERT_EQ(choice.score, expected.score);
    ASSERT_EQ(choice.gpu, expected.gpu);
  }
}

class ReserveAndPackRun : public ::testing::Test {
 protected:
  ReserveAndPackRun() {
    setup.fleet.add_pool({.cpu = 8 * kCore, .gpus = 2, .gpu_model = "Tesla-V100"}, 1);
    setup.fleet.add_pool({.cpu = 8 * kCore, .gpus = 2, .gpu_model = "t4"}, 2);
    setup.fleet.add_pool({.cpu = 8 * kCore, .gpus = 4, .gpu_model = "P100"}, 1);
  }

  // The start and the node of each job.
  using Starts = std::vector<std::pair<Time, NodeId>>;
  Starts run(const std::vector<Amount>& gpus) {
    for (const Amount gpu : gpus)
      setup.add({.duration = kHour}, {.request = {.cpu = 1, .gpu = gpu}});
    const RunResult result = setup.run();
    Starts starts;
    starts.reserve(gpus.size());
    for (const JobRecord& job : result.jobs)
      starts.emplace_back(
          job.start.value_or(-1),
          job.start ? result.placements_of(result.attempts[job.first_attempt])[0].node : 0);
    return starts;
  }

  Scenario setup{.placement = "reserve-and-pack"};
};

TEST_F(ReserveAndPackRun, LargeRequestsMoveDownAModelAtEachTimeout) {
  EXPECT_EQ(run({2000, 2000, 2000, 2000}),
            (Starts{{0, 0}, {kMinute, 3}, {kMinute, 3}, {2 * kMinute, 1}}));
}

TEST_F(ReserveAndPackRun, SmallOnesBalanceOverTheWeakestAndThenMoveUp) {
  EXPECT_EQ(run({1000, 1000, 1000, 1000, 1000}),
            (Starts{{0, 1}, {0, 2}, {0, 1}, {0, 2}, {kMinute, 3}}));
}

TEST_F(ReserveAndPackRun, NoJobWaitsForAModelThatCouldNeverTakeIt) {
  EXPECT_EQ(run({4000}), (Starts{{0, 3}}));
}

TEST_F(ReserveAndPackRun, WithNoWaitingTheOrderIsAPreference) {
  setup.rules.blocking = Blocking::drop;
  EXPECT_EQ(run({2000, 2000, 2000, 2000}), (Starts{{0, 0}, {0, 3}, {0, 3}, {0, 1}}));
}

}  // namespace
}  // namespace berth::testing
