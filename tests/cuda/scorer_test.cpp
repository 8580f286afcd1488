// The CUDA back end's kernels and host logic, on the emulated GPU and, if there is one, a real one.
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cuda/auto_scorer.hpp"
#include "cuda/gpu.hpp"
#include "sim/scoring/cpu_scorer.hpp"
#include "tests/cuda/support/agreement.hpp"
#include "tests/cuda/support/emulated_gpu.hpp"

namespace berth::cuda {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

void expect_agreement(const OpenDevice& open, const AgreementCase& setting) {
  for (std::uint64_t seed = 0; const PlacementInfo& policy : placement_policies())
    EXPECT_EQ(first_disagreement(open, policy.name, setting, ++seed), std::nullopt);
}

// One batch of every request against every node.
struct Bench {
  Bench(std::size_t nodes, std::size_t shapes, Mix mix, std::string_view name)
      : cluster(nodes, shapes, mix, 1),
        policy(cluster.make_policy(name, Backend::scalar)),
        ceilings(cluster.ceilings(0, cluster.blocks().size(), 1)),
        scores(shapes, ceilings) {}

  std::vector<Best> ask(BatchScorer& scorer, std::span<const Slot> changed = {}) {
    std::vector<BatchItem> items;
    items.reserve(scores.size());
    for (const Request& request : cluster.requests())
      items.push_back({request, 0, 0, ceilings, scores[items.size()]});
    std::vector<Best> best(items.size());
    scorer.score(changed, items, best);
    return best;
  }
  std::vector<Best> ask_cpu() {
    CpuScorer scorer(*policy, cluster);
    return ask(scorer);
  }

  RandomCluster cluster;
  std::unique_ptr<BuiltInPolicy> policy;
  std::vector<ScoreBlock> ceilings;
  std::vector<std::vector<ScoreBlock>> scores;
  Emulation emulation{};
};

TEST(EmulatedGpu, AgreesWithScalarForEveryPolicy) {
  Emulation emulation;
  for (const AgreementCase& setting : agreement_cases())
    expect_agreement([&] { return emulation.open(); }, setting);
  EXPECT_GT(emulation.launches_of_many, 0U);
  EXPECT_GT(emulation.deltas, 0U);
  EXPECT_EQ(emulation.held_bytes, 0U);
}

TEST(EmulatedGpu, GivesTiesToTheLowestAdmittedSlot) {
  Bench bench(3000, 1, Mix::alike, "best-fit");
  for (std::size_t slot = 0; slot < 1300; ++slot)
    bench.ceilings[slot / kLanes].lanes[slot % kLanes] = kMinScore;
  DeviceScorer scorer(bench.emulation.open(), *bench.policy, bench.cluster, {.blocks = 100});
  const Best best = bench.ask(scorer).front();
  EXPECT_GE(best.score, 0);
  EXPECT_EQ(best.slot, 1300U);
}

TEST(EmulatedGpu, NamesTheLackWhenNoNodeFits) {
  Bench bench(300, 1, Mix::full, "fgd");
  DeviceScorer scorer(bench.emulation.open(), *bench.policy, bench.cluster);
  EXPECT_THAT(bench.ask(scorer), ElementsAre(Best{refusal(Reason::cpu), 0}));
}

TEST(EmulatedGpu, GetsOnlyTheChangesAfterTheFirstBatch) {
  Bench bench(2000, 1, Mix::usual, "fgd");
  DeviceScorer scorer(bench.emulation.open(), *bench.policy, bench.cluster);
  bench.ask(scorer);
  EXPECT_GT(std::exchange(bench.emulation.uploaded_bytes, 0), 2000 * sizeof(NodeState));
  const std::vector<Slot> changed = bench.cluster.change(3);
  EXPECT_EQ(bench.ask(scorer, changed), bench.ask_cpu());
  EXPECT_EQ(bench.emulation.deltas, 3U);
  EXPECT_LT(bench.emulation.uploaded_bytes, 600U);
}

TEST(EmulatedGpu, TakesChangesThatComeWithoutItems) {
  Bench bench(50, 4, Mix::usual, "gpu-packing");
  DeviceScorer scorer(bench.emulation.open(), *bench.policy, bench.cluster);
  bench.ask(scorer);
  scorer.score(bench.cluster.change(50), {}, {});
  const std::vector<Slot> changed = bench.cluster.change(1);
  EXPECT_EQ(bench.ask(scorer, changed), bench.ask_cpu());
}

TEST(EmulatedGpu, HoldsNoMoreMemoryForALargerBatch) {
  const auto held_after = [](std::size_t shapes) {
    Bench bench(100, shapes, Mix::usual, "best-fit");
    DeviceScorer scorer(bench.emulation.open(), *bench.policy, bench.cluster, {.blocks = 16});
    bench.ask(scorer);
    return bench.emulation.held_bytes;
  };
  EXPECT_EQ(held_after(200), held_after(4));
}

TEST(AutoScorer, OpensTheDeviceOnlyForItsFirstBatch) {
  Bench bench(40, 3, Mix::usual, "best-fit");
  int opened = 0;
  const auto open = [&] {
    ++opened;
    return bench.emulation.open();
  };
  AutoScorer scorer(open, *bench.policy, bench.cluster, 100, {});
  EXPECT_EQ(scorer.break_even(), 100U);
  EXPECT_EQ(opened, 0);
  for (int batch = 0; batch < 2; ++batch) EXPECT_EQ(bench.ask(scorer), bench.ask_cpu());
  EXPECT_EQ(opened, 1);
  EXPECT_EQ(bench.emulation.launches, 2U);
}

TEST(AutoScorer, HandsOverToTheCpuWhicheverCallFails) {
  for (std::size_t call = 0;; ++call) {
    Bench bench(40, 3, Mix::usual, "fgd");
    bench.emulation.failing_call = call;
    std::vector<std::string> warnings;
    AutoScorer scorer([&] { return bench.emulation.open(); }, *bench.policy, bench.cluster, 1,
                      [&](const std::string& line) { warnings.push_back(line); });
    for (int batch = 0; batch < 2; ++batch) {
      const std::vector<Slot> changed = bench.cluster.change(9);
      ASSERT_EQ(bench.ask(scorer, changed), bench.ask_cpu()) << call;
    }
    if (bench.emulation.calls <= call) {
      EXPECT_GT(call, 20U);
      break;
    }
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("an emulated failure")));
    EXPECT_EQ(scorer.break_even(), SIZE_MAX);
    EXPECT_EQ(bench.emulation.held_bytes, 0U);
  }
}

TEST(Accelerate, LeavesSmallRunsAndTheCpuBackEndsAlone) {
  for (const auto& [backend, shapes] : {std::pair{Backend::automatic, 1000},
                                        {Backend::simd, 1 << 30},
                                        {Backend::scalar, 1 << 30}}) {
    const Bench bench(1000, 1, Mix::usual, "fgd");
    accelerate(*bench.policy, backend, shapes, {});
    EXPECT_EQ(bench.policy->accelerator(bench.cluster), nullptr);
  }
}

TEST(Accelerate, GivesALargeRunTheGpuIfThereIsOne) {
  const Bench bench(1000, 1, Mix::usual, "fgd");
  accelerate(*bench.policy, Backend::automatic, 1 << 30, {});
  EXPECT_EQ(bench.policy->accelerator(bench.cluster) == nullptr,
            gpu_facts().what_is_missing().has_value());
}

TEST(Accelerate, SaysThatAPluginStaysOnTheCpu) {
  struct Plugin final : PlacementPolicy {
    void score(const Demand& /*demand*/, std::span<const NodeBlock> /*nodes*/,
               std::span<ScoreBlock> /*scores*/) const override {}
  } plugin;
  std::vector<std::string> warnings;
  for (const Backend backend : {Backend::automatic, Backend::cuda})
    accelerate(plugin, backend, 1 << 30,
               [&](const std::string& line) { warnings.push_back(line); });
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("is scored on the CPU")));
}

TEST(GpuFacts, NameWhatIsMissing) {
  const std::vector<std::pair<GpuFacts, std::string>> cases{
      {{}, "built without the CUDA toolkit"},
      {{13000}, "no NVIDIA driver"},
      {{13010, 12040, "insufficient"}, "supports CUDA 12.4, and this berth needs 13.0"},
      {{13000, 13000, "a mismatch"}, "does not work: a mismatch"},
      {{13000, 13000}, "shows no GPU"},
      {{12080, 13000, "", 1, "V100", 70}, "V100 has compute capability 7.0, and berth needs 7.5"}};
  for (const auto& [facts, expected] : cases)
    EXPECT_THAT(facts.what_is_missing().value_or(""), HasSubstr(expected));
  EXPECT_EQ((GpuFacts{12080, 12020, "", 1, "T4", 75}.what_is_missing()), std::nullopt);
}

class RealGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const auto missing = gpu_facts().what_is_missing()) GTEST_SKIP() << *missing;
  }
};

TEST_F(RealGpu, AgreesWithScalarForEveryPolicy) {
  for (const AgreementCase& setting : agreement_cases()) expect_agreement(open_gpu, setting);
  expect_agreement(open_gpu, kLargeCase);
}

TEST_F(RealGpu, ServesSeveralThreadsAtOnce) {
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads)
    thread = std::jthread([] { expect_agreement(open_gpu, {"threads", 5000}); });
}

}  // namespace
}  // namespace berth::cuda
