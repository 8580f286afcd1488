// How jobs that are known only by their totals become instances.
#include "sim/model/cut.hpp"

#include <gtest/gtest.h>

#include "tests/support/setup.hpp"

namespace berth {
namespace {

using CutPieces = std::vector<std::pair<std::int32_t, Resources>>;

class Cut : public ::testing::Test {
 protected:
  void nodes(std::int64_t count, NodeType type) { fleet.add_pool(std::move(type), count); }

  testing::Setup with_job(const Resources& request, std::int32_t cap = kNoDensityCap) const {
    testing::Setup setup{.fleet = fleet};
    setup.add({.duration = 1, .app = setup.workload.apps.intern("app"), .totals_only = true},
              {.request = request}, 1, cap);
    return setup;
  }

  CutPieces pieces_of(const Resources& request) const {
    const Workload cut = cut_to_nodes(with_job(request).workload, fleet).value_or(Workload{});
    CutPieces pieces;
    for (const Task& task : cut.tasks(cut.jobs().front()))
      pieces.emplace_back(task.count, cut.shapes()[task.shape].request);
    return pieces;
  }

  bool runs(const Resources& request, std::int32_t cap = kNoDensityCap) const {
    testing::Setup setup = with_job(request, cap);
    return std::ranges::all_of(std::array{"first-fit", "best-fit", "spread", "headroom"},
                               [&](const char* policy) {
                                 setup.placement = policy;
                                 return setup.run().jobs.front().state == JobState::finished;
                               });
  }

  Fleet fleet;
};

TEST_F(Cut, PiecesAreAsLargeAsTheLargestNode) {
  nodes(1, {.cpu = 32 * kCore, .gpus = 2});
  nodes(4, {.cpu = 96 * kCore, .gpus = 8, .rnics = 1});
  const std::vector<std::pair<Resources, CutPieces>> cases{
      {{.cpu = 24'000, .gpu = 12'000},
       {{1, {.cpu = 16'000, .gpu = 8000}}, {1, {.cpu = 8000, .gpu = 4000}}}},
      {{.gpu = 32'000}, {{4, {.gpu = 8000}}}},
      {{.gpu = 40'000}, {{5, {.gpu = 8000}}}},  // no cut fits
      {{.cpu = 2000, .rdma = 51}, {{1, {.cpu = 2000, .rdma = 51}}}},
      {{.gpu = 2500}, {{1, {.gpu = 2500}}}},
      // Cores are what it runs out of.
      {{.cpu = 192'000, .gpu = 8000}, {{2, {.cpu = 96'000, .gpu = 4000}}}},
      {{.cpu = 2500, .memory = 50},
       {{2, {.cpu = 1000, .memory = 20}}, {1, {.cpu = 500, .memory = 10}}}},
  };
  for (const auto& [request, pieces] : cases) EXPECT_EQ(pieces_of(request), pieces) << request.gpu;
}

TEST_F(Cut, OneLargeNodeDoesNotKeepAJobFromManySmallOnes) {
  nodes(10, {.gpus = 4});
  nodes(1, {.gpus = 8});
  EXPECT_EQ(pieces_of({.gpu = 16'000}), (CutPieces{{4, {.gpu = 4000}}}));
  EXPECT_EQ(pieces_of({.gpu = 12'000}), (CutPieces{{1, {.gpu = 8000}}, {1, {.gpu = 4000}}}));
}

TEST_F(Cut, AJobRunsIfTheFleetHasItsGpus) {
  for (const std::int32_t gpus : {3, 8, 2, 6}) nodes(1, {.cpu = 64 * kCore, .gpus = gpus});
  for (Amount gpus = 1; gpus <= 20; ++gpus) {
    const Resources request{.cpu = gpus * 4 * kCore, .gpu = gpus * kWholeGpu};
    EXPECT_EQ(runs(request), gpus <= 19) << gpus;
    EXPECT_EQ(runs(request, 1), gpus <= 19) << gpus;
  }
}

TEST_F(Cut, UnlikeNodesGiveWhatEachHasButEveryPieceHasAGpu) {
  nodes(1, {.cpu = 8 * kCore, .gpus = 4});
  nodes(1, {.cpu = 64 * kCore, .gpus = 1});
  EXPECT_EQ(pieces_of({.cpu = 60'000, .gpu = 4000}),
            (CutPieces{{1, {.cpu = 8000, .gpu = 3000}}, {1, {.cpu = 52'000, .gpu = 1000}}}));
  EXPECT_TRUE(runs({.cpu = 60'000, .gpu = 4000}));
  EXPECT_FALSE(runs({.cpu = 70'000, .gpu = 1000}));
}

TEST_F(Cut, TotalsOnTwoNodesAreSplitUnevenlyOnlyIfTheyMustBe) {
  nodes(1, {.cpu = 96 * kCore, .gpus = 8});
  nodes(1, {.cpu = 32 * kCore, .gpus = 4});
  testing::Setup setup{.fleet = fleet};
  const auto add = [&](Amount gpus, bool is_assumed) {
    setup.add({.duration = 1, .one_per_node = true, .split_is_assumed = is_assumed},
              {.request = {.cpu = kCore, .gpu = gpus * kWholeGpu}}, 2);
  };
  add(4, true);
  EXPECT_FALSE(cut_to_nodes(setup.workload, fleet).has_value());
  add(6, true);
  add(7, true);
  add(6, false);
  const RunResult result = setup.run();
  EXPECT_EQ(result.last_placements(1).size(), 2U);
  EXPECT_EQ(result.jobs[2].state, JobState::unschedulable);
  EXPECT_EQ(result.jobs[3].state, JobState::unschedulable);
}

}  // namespace
}  // namespace berth
