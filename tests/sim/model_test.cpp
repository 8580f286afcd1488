// The rules of docs/model.md, each on a case small enough to work out by hand.
#include <array>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "sim/engine/timeline.hpp"
#include "sim/model/feasibility.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

using ::testing::ElementsAre;

constexpr Time kNever = -1;

class Model : public ::testing::Test {
 protected:
  void nodes(std::int64_t count, NodeType type) { setup.fleet.add_pool(std::move(type), count); }

  JobId batch(Time submit, Time duration, const Resources& request, std::int32_t count = 1) {
    return setup.add({.submit = submit, .duration = duration}, {.request = request}, count);
  }

  JobId service(Time submit, std::optional<Time> deletion, const Resources& request) {
    return setup.add({.submit = submit, .deletion = deletion}, {.request = request});
  }

  std::vector<Time> starts() {
    result = setup.run();
    std::vector<Time> all;
    all.reserve(result.jobs.size());
    for (const JobRecord& job : result.jobs) all.push_back(job.start.value_or(kNever));
    return all;
  }

  const Placement& first_place(JobId job) const { return result.last_placements(job).front(); }
  double waited(Reason reason, WaitKind kind) const {
    return result.integrals.waiting[reason][kind];
  }

  berth::testing::Setup setup;
  RunResult result;
};

TEST_F(Model, AShareGoesToTheFullestGpuThatHoldsIt) {
  nodes(1, {.gpus = 3});
  for (const Amount share : {500, 700, 300, 400, 1000}) batch(0, 9, {.gpu = share});
  EXPECT_THAT(starts(), ElementsAre(0, 0, 0, 0, 0));
  for (JobId job = 0; const std::size_t gpu : {0, 1, 1, 0, 2})
    EXPECT_EQ(first_place(job++).gpus, DeviceSet().set(gpu));
}

TEST_F(Model, MoreThanOneGpuIsRoundedUpUnlessPooled) {
  nodes(1, {.gpus = 5});
  batch(0, 10, {.gpu = 2500});
  batch(0, 10, {.gpu = 2500});
  EXPECT_THAT(starts(), ElementsAre(0, 10));
  setup.fleet.pooled = true;
  EXPECT_THAT(starts(), ElementsAre(0, 0));
}

TEST_F(Model, TwoRequestsOf51NeverShareAnRnic) {
  nodes(1, {.rnics = 2});
  for (int job = 0; job < 3; ++job) batch(0, 10, {.rdma = 51});
  EXPECT_THAT(starts(), ElementsAre(0, 0, 10));
  EXPECT_EQ(result.jobs[2].blocked_by, Reason::rdma);
}

TEST_F(Model, GpuMemoryMustBeFreeOnTheSameDevice) {
  nodes(1, {.gpus = 1, .gpu_memory = 16});
  for (int job = 0; job < 2; ++job)
    setup.add({.duration = 10}, {.request = {.gpu = 100}, .gpu_memory = 10});
  EXPECT_THAT(starts(), ElementsAre(0, 10));
}

TEST_F(Model, TheSmallestCapOnANodeBindsAllOfItsApp) {
  nodes(1, {});
  const NameId app = setup.workload.apps.intern("app");
  const Shape cn{.role = setup.workload.roles.intern("CN")};
  const Shape hn{.role = setup.workload.roles.intern("HN")};
  setup.add({.duration = 10, .app = app}, hn, 1, 2);
  setup.add({.duration = 50, .app = app}, cn);
  setup.add({.duration = 50, .app = app}, cn);
  EXPECT_THAT(starts(), ElementsAre(0, 0, 10));
  EXPECT_EQ(waited(Reason::density, WaitKind::fragmentation), 10);
  setup.rules.density_scope = DensityScope::app_role;
  EXPECT_THAT(starts(), ElementsAre(0, 0, 0));
}

TEST_F(Model, AServiceEndsAtItsDeletionTimeWheneverItStarts) {
  nodes(1, {.cpu = kCore});
  service(0, 10, {.cpu = kCore});
  service(1, 10, {.cpu = kCore});  // deleted at the very instant that room appears
  service(2, 30, {.cpu = kCore});
  service(3, std::nullopt, {.cpu = kCore});
  service(4, std::nullopt, {.cpu = kCore});
  EXPECT_THAT(starts(), ElementsAre(0, kNever, 10, 30, kNever));
  for (JobId job = 0;
       const JobState state : {JobState::finished, JobState::cancelled, JobState::finished,
                               JobState::running, JobState::waiting}) {
    EXPECT_EQ(result.jobs[job++].state, state);
  }
}

TEST_F(Model, JobsOfZeroLengthGetAPassAndAreNotCounted) {
  nodes(1, {.cpu = kCore});
  service(5, 5, {.cpu = kCore});
  batch(5, 0, {.cpu = kCore});
  batch(5, 1, {.cpu = kCore});
  EXPECT_THAT(starts(), ElementsAre(5, 5, 5));
  EXPECT_EQ(result.peaks.running, 1);
}

TEST_F(Model, WhatFitsNoNodeIsUnschedulableAndBlocksNothing) {
  nodes(4,
        {.cpu = 8 * kCore, .gpus = 1, .gpu_model = "T4", .accepts = {"HN"}, .labels = {"zone=a"}});
  setup.rules.blocking = Blocking::strict;
  NameTable& selectors = setup.workload.selectors;
  const NameId hn = setup.workload.roles.intern("HN");
  setup.add({}, {});
  setup.add({}, {.role = hn, .labels = selectors.intern("zone=b")});
  setup.add({}, {.role = hn, .gpu_models = selectors.intern("A100|V100")});
  setup.add({}, {.request = {.cpu = 9 * kCore}, .role = hn});
  setup.add({}, {.request = {.gpu = 1001}, .role = hn});
  setup.add({}, {.request = {.rdma = 1}, .role = hn});
  setup.add({}, {.request = {.memory = kMaxInputAmount},
                 .role = hn,
                 .labels = selectors.intern("zone=a"),
                 .gpu_models = selectors.intern("A100|T4")});
  EXPECT_EQ(starts().back(), 0);
  for (JobId job = 0; const Reason reason : {Reason::role, Reason::label, Reason::gpu_model,
                                             Reason::cpu, Reason::gpu, Reason::rdma}) {
    EXPECT_EQ(result.jobs[job].state, JobState::unschedulable);
    EXPECT_EQ(result.jobs[job++].blocked_by, reason);
  }
}

TEST_F(Model, AGangIsAdmittedByPlacementNotByTotals) {
  nodes(2, {.gpus = 4});
  batch(0, 10, {.gpu = 2000});
  batch(0, 5, {.gpu = 3000}, 2);
  EXPECT_THAT(starts(), ElementsAre(0, 10));
  EXPECT_EQ(waited(Reason::gpu, WaitKind::fragmentation), 10);
}

TEST_F(Model, TheLargestGpuRequestOfAGangIsPlacedFirst) {
  nodes(1, {.cpu = 2 * kCore, .gpus = 1});
  nodes(1, {.cpu = 4 * kCore});
  const std::array tasks{
      Task{setup.workload.intern({.request = {.cpu = 2 * kCore}}), 2},
      Task{setup.workload.intern({.request = {.cpu = kCore, .gpu = kWholeGpu}})}};
  setup.workload.add_job({.duration = 1}, tasks);
  starts();
  EXPECT_THAT(result.placements, ElementsAre(Placement{.node = 0, .task = 1, .gpus = 1},
                                             Placement{.node = 1, .task = 0, .count = 2}));
}

TEST_F(Model, AGangThatFailedInItsTurnDoesNotRuleOutItsTwin) {
  nodes(1, {.cpu = 4 * kCore, .disk = 0, .gpus = 1});
  nodes(1, {.cpu = kCore, .disk = 0, .gpus = 1});
  nodes(1, {.cpu = 4 * kCore});
  const std::array gang{Task{setup.workload.intern({.request = {.cpu = kCore, .gpu = kWholeGpu}})},
                        Task{setup.workload.intern({.request = {.cpu = 4 * kCore}})}};
  service(0, std::nullopt, {.cpu = 4 * kCore, .disk = 1});
  setup.workload.add_job({}, gang);  // its GPU task spoils node 0 for the other
  service(0, std::nullopt, {.gpu = kWholeGpu});
  setup.workload.add_job({}, gang);  // now the GPU task has to go to node 1
  EXPECT_THAT(starts(), ElementsAre(0, kNever, 0, 0));
}

TEST_F(Model, RandomPlacementNeverLeavesAGangWaitingOnAnIdleCluster) {
  nodes(1, {.cpu = 4 * kCore, .gpus = 1});
  nodes(1, {.cpu = kCore, .gpus = 1});
  const std::array gang{Task{setup.workload.intern({.request = {.cpu = kCore, .gpu = kWholeGpu}})},
                        Task{setup.workload.intern({.request = {.cpu = 4 * kCore}})}};
  for (int job = 0; job < 8; ++job) setup.workload.add_job({.duration = 1}, gang);
  setup.placement = "random";
  for (setup.rules.seed = 0; setup.rules.seed < 20; ++setup.rules.seed) {
    EXPECT_NE(setup.run().jobs.back().state, JobState::waiting);
  }
}

TEST_F(Model, WaitingIsChargedToTheCauseOfEachMoment) {
  nodes(2, {.cpu = 4 * kCore});
  batch(0, 30, {.cpu = 2 * kCore});
  batch(0, 10, {.cpu = 2 * kCore});
  batch(0, 40, {.cpu = 2 * kCore});
  batch(0, 5, {.cpu = 3 * kCore});  // 2 cores are free until 10, then 2 + 2, then 4 + 2
  batch(0, 1, {});
  setup.rules.blocking = Blocking::strict;
  EXPECT_THAT(starts(), ElementsAre(0, 0, 0, 30, 30));
  EXPECT_EQ(waited(Reason::cpu, WaitKind::shortage), 10);
  EXPECT_EQ(waited(Reason::cpu, WaitKind::fragmentation), 20);
  EXPECT_EQ(waited(Reason::cpu, WaitKind::queue_order), 30);
}

TEST_F(Model, AllWaitingIsChargedEvenWithMoreClassesThanAreReviewed) {
  nodes(1, {.cpu = 1000});
  for (Amount cpu = 600; cpu < 800; ++cpu) batch(0, 1, {.cpu = cpu});
  starts();
  EXPECT_EQ(waited(Reason::cpu, WaitKind::shortage), 199 * 100);
}

TEST_F(Model, GpusAreStrandedByWhatKeepsEveryShapeOff) {
  nodes(1, {.cpu = 4 * kCore, .gpus = 2});
  batch(0, 20, {.cpu = kCore, .gpu = 700});
  batch(10, 5, {.cpu = 3 * kCore});
  starts();
  EXPECT_EQ(result.integrals.stranded[Reason::gpu], 300 * 15);
  EXPECT_EQ(result.integrals.stranded[Reason::cpu], 1300 * 5);
}

TEST_F(Model, BlockingDecidesWhoMayOvertake) {
  nodes(1, {.gpus = 8});
  batch(0, 100, {.gpu = 4000});
  batch(1, 100, {.gpu = 6000});  // blocked until 100, when it leaves two GPUs spare
  batch(2, 500, {.gpu = 3000});
  batch(3, 500, {.gpu = 2000});
  batch(4, 96, {.gpu = 2000});  // ends just in time
  EXPECT_THAT(starts(), ElementsAre(0, 502, 2, 100, 100));
  setup.rules.blocking = Blocking::strict;
  EXPECT_THAT(starts(), ElementsAre(0, 100, 200, 200, 200));
  setup.rules.blocking = Blocking::easy;
  EXPECT_THAT(starts(), ElementsAre(0, 100, 200, 3, 4));
  setup.rules.blocking = Blocking::drop;
  EXPECT_THAT(starts(), ElementsAre(0, kNever, 2, kNever, kNever));
}

TEST_F(Model, AReservationIsHeldNodeByNode) {
  nodes(2, {.gpus = 4});
  batch(0, 100, {.gpu = 3000});
  batch(0, 900, {.gpu = 2000});
  batch(1, 10, {.gpu = 4000});
  batch(2, 500, {.gpu = 1000});  // first fit would put it on the reserved node
  setup.rules.blocking = Blocking::easy;
  EXPECT_THAT(starts(), ElementsAre(0, 0, 100, 2));
  EXPECT_EQ(first_place(3).node, 1);
}

TEST_F(Model, QueueOrders) {
  nodes(1, {.cpu = 4 * kCore});
  batch(0, 10, {.cpu = 4 * kCore});
  setup.add({.submit = 3, .duration = 5, .priority = 1}, {.request = {.cpu = 3500}});
  setup.add({.submit = 2, .duration = 5}, {.request = {.cpu = 4000}});
  setup.add({.submit = 1, .duration = 7}, {.request = {.cpu = 3000}});
  const auto starts_under = [&](const char* queue) {
    setup.queue = queue;
    return starts();
  };
  EXPECT_THAT(starts_under("fifo"), ElementsAre(0, 22, 17, 10));
  EXPECT_THAT(starts_under("sjf"), ElementsAre(0, 10, 15, 20));  // a tie goes by file order
  EXPECT_THAT(starts_under("priority"), ElementsAre(0, 10, 22, 15));
  EXPECT_THAT(starts_under("smallest-first"), ElementsAre(0, 17, 22, 10));
}

TEST_F(Model, DrfEvensOutDominantShares) {
  nodes(1, {.cpu = 9 * kCore, .memory = 18});
  setup.queue = "drf";
  for (const auto& [user, request] : {std::pair("a", Resources{.cpu = kCore, .memory = 4}),
                                      {"b", {.cpu = 3 * kCore, .memory = 1}}}) {
    for (int job = 0; job < 4; ++job)
      setup.add({.user = setup.workload.users.intern(user)}, {.request = request});
  }
  // Each gets two thirds of the resource that it needs most.
  EXPECT_THAT(starts(), ElementsAre(0, 0, 0, kNever, 0, 0, kNever, kNever));
}

TEST_F(Model, StartLatencyHoldsResourcesAndPutsOffABatchJobsEnd) {
  nodes(1, {.cpu = kCore});
  batch(0, 10, {.cpu = kCore});
  service(0, 17, {.cpu = kCore});
  setup.start_latency = {5, 5};
  EXPECT_THAT(starts(), ElementsAre(0, 15));
  EXPECT_EQ(result.jobs[1].state, JobState::finished);
  EXPECT_EQ(result.jobs[1].end, 17);
}

TEST_F(Model, LocalityPrefersTheRackOfTheApp) {
  nodes(4, {.cpu = kCore});
  setup.fleet.arrange(2, 1);
  setup.rules.locality = Domain::rack;
  const NameId app = setup.workload.apps.intern("app");
  batch(0, 5, {.cpu = kCore}, 2);
  for (const Time submit : {0, 9, 9})
    setup.add({.submit = submit, .app = app}, {.request = {.cpu = kCore}});
  starts();
  for (JobId job = 1; const NodeId node : {2, 3, 0}) EXPECT_EQ(first_place(job++).node, node);
}

TEST_F(Model, ALongTimelineIsThinnedButKeepsItsPeak) {
  nodes(1, {});
  for (Time submit = 0; submit < 200'000; submit += 2) batch(submit, 1, {});
  batch(12'344, 1, {});
  starts();
  EXPECT_LE(result.timeline.size(), Timeline::kMaxSamples);
  EXPECT_EQ(std::ranges::max(result.timeline, {}, &Sample::running),
            (Sample{.time = 12'344, .running = 2}));
  EXPECT_EQ(result.timeline.back().time, 199'999);
}

TEST_F(Model, TimeThatWouldOverflowIsRefused) {
  nodes(1, {.cpu = kCore});
  for (int job = 0; job < 120'000; ++job) batch(0, kMaxInputTime, {.cpu = kCore});
  EXPECT_THROW(starts(), InputError);
}

TEST_F(Model, AGpuWhoseMemoryIsFullIsStranded) {
  nodes(1, {.gpus = 2, .gpu_memory = 16});
  setup.add({.duration = 10}, {.request = {.gpu = 200}, .gpu_memory = 12});
  starts();
  EXPECT_EQ(result.timeline.front().stranded[Reason::gpu], 800);
}

TEST_F(Model, AJobArrivesWhenItIsEligibleAndQueuesFromThen) {
  nodes(1, {.gpus = 1});
  const Shape gpu{.request = {.gpu = kWholeGpu}};
  batch(0, 10, gpu.request);
  setup.add({.submit = 1, .held = 5, .duration = 10}, gpu);
  batch(3, 10, gpu.request);
  setup.add({.submit = 4, .held = 96, .duration = 10}, gpu);
  EXPECT_THAT(starts(), ElementsAre(0, 20, 10, 100));
  EXPECT_EQ(waited(Reason::gpu, WaitKind::shortage), 14 + 7);
}

TEST_F(Model, ANodeCountMeansDifferentNodes) {
  nodes(3, {.gpus = 8});
  const Shape gpu{.request = {.gpu = kWholeGpu}};
  batch(0, 10, {.gpu = 8 * kWholeGpu});
  const JobId three = setup.add({.duration = 5, .one_per_node = true}, gpu, 3);
  const JobId four = setup.add({.duration = 5, .one_per_node = true}, gpu, 4);
  EXPECT_THAT(starts(), ElementsAre(0, 10, kNever));
  EXPECT_EQ(result.last_placements(three).size(), 3U);
  EXPECT_EQ(waited(Reason::node_count, WaitKind::fragmentation), 10);
  EXPECT_EQ(result.jobs[four].state, JobState::unschedulable);
  EXPECT_EQ(result.jobs[four].blocked_by, Reason::node_count);
}

TEST_F(Model, AnExclusiveJobWaitsForIdleNodesAndHoldsAllOfThem) {
  nodes(2, {.gpus = 8});
  setup.placement = "spread";
  const Shape gpu{.request = {.gpu = kWholeGpu}};
  batch(0, 10, gpu.request, 2);
  const JobId alone = setup.add({.submit = 1, .duration = 20, .exclusive = true}, gpu, 3);
  batch(11, 5, {.gpu = 8 * kWholeGpu});
  batch(12, 5, gpu.request);
  EXPECT_THAT(starts(), ElementsAre(0, 10, 11, 16));
  EXPECT_EQ(result.last_placements(alone).back().node, first_place(alone).node);
  EXPECT_EQ(result.jobs[alone].blocked_by, Reason::exclusive);
  EXPECT_EQ(result.peaks.allocated.gpu, 16 * kWholeGpu);
}

TEST_F(Model, UnderEasyJobsThatShareNoNodeEachGetAReservation) {
  nodes(1, {.gpus = 8, .accepts = {"A"}});
  nodes(1, {.gpus = 8, .accepts = {"B"}});
  setup.rules.blocking = Blocking::easy;
  const auto add = [&](Time submit, Time duration, Amount gpus, std::string_view role) {
    setup.add({.submit = submit, .duration = duration},
              {.request = {.gpu = gpus * kWholeGpu}, .role = setup.workload.roles.intern(role)});
  };
  add(0, 200'000, 8, "A");
  add(1, 100, 8, "A");
  add(0, 1000, 1, "B");
  add(2, 100, 8, "B");
  add(500, 1000, 1, "B");
  add(600, 400, 1, "B");
  EXPECT_THAT(starts(), ElementsAre(0, 200'000, 0, 1000, 1100, 600));
}

TEST_F(Model, AGpuModelIsKnownUnderTheNamesOfLogs) {
  for (const char* model : {"NVIDIA-H100-80GB-HBM3", "A100", "A100-80GB", "Tesla-V100", "L40",
                            "NVIDIA-GeForce-RTX-2080-Ti"})
    nodes(1, {.gpus = 1, .gpu_model = model});
  const std::vector<std::pair<std::string_view, std::vector<std::string_view>>> cases{
      {"h100", {"NVIDIA-H100-80GB-HBM3"}},
      {"a100", {"A100"}},
      {"a100_80gb", {"A100-80GB"}},
      {"nvidia_a100", {"A100"}},
      {"v100-sxm2", {"Tesla-V100"}},
      {"rtx2080ti", {"NVIDIA-GeForce-RTX-2080-Ti"}},
      {"2080ti", {"NVIDIA-GeForce-RTX-2080-Ti"}},
      {"a10", {}},
      {"l40s", {}},
      {"nvidia", {}}};
  for (const auto& example : cases)
    setup.add({}, {.gpu_models = setup.workload.selectors.intern(example.first)});
  alias_models(setup.fleet, setup.workload);
  for (const auto& [asked, expected] : cases) {
    std::vector<std::string_view> found;
    for (const NodeType& type : setup.fleet.types) {
      if (has_model(type, asked)) found.emplace_back(type.gpu_model);
    }
    EXPECT_EQ(found, expected) << asked;
  }
}

}  // namespace
}  // namespace berth
