// The planner against brute force, on random workloads whose every fleet can be run. To try others:
// --gtest_random_seed=N
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "experiments/plan/plan.hpp"
#include "tests/support/files.hpp"

namespace berth::plan {
namespace {

constexpr std::int64_t kMaxNodeCount = 3;

class RandomCase {
 public:
  explicit RandomCase(int number)
      : random_(GTEST_FLAG_GET(random_seed), Stream::sample, static_cast<std::uint64_t>(number)) {}

  std::string trace() {
    std::string text =
        "job,submit,duration,deletion,instances,cpu,memory,gpu,rdma,role,app,max_per_node,"
        "priority,eligible\n";
    const bool is_batch = random_.below(2) == 0;
    for (int job = 0; job < 12; ++job) {
      const bool is_service = !is_batch && random_.below(4) > 0;
      const bool is_preexisting = is_service && job > 1 && random_.below(5) == 0;
      const std::uint64_t submit = is_preexisting ? 0 : random_.below(60);
      const std::uint64_t length = random_.below(8) * 10;
      text +=
          fmt::format("j{},{},{},{},", job, is_preexisting ? "" : std::to_string(submit),
                      is_service ? "" : std::to_string(length),
                      is_service && random_.below(3) > 0 ? std::to_string(submit + length) : "");
      for (const auto& choices :
           std::vector<std::vector<std::string>>{{"1", "1", "1", "2"},
                                                 {"1", "2", "3", "3", "5"},
                                                 {"1", "2", "5"},
                                                 {"0", "0", "0", "0.4", "0.6", "1"},
                                                 {"0", "0", "30", "60"},
                                                 {job % 2 == 0 ? "X" : "Y"},
                                                 {"a", "b", "c"},
                                                 {"-1", "-1", "-1", "1", "2"}})
        text += one_of(choices) + ',';
      text += one_of({"0", "1"}) + ',';
      const bool is_held = !is_service && random_.below(4) == 0;
      text += (is_held ? std::to_string(submit + 25) : "") + '\n';
    }
    return text;
  }

  std::string scenario() {
    const bool pooled = random_.below(8) == 0;
    std::string text = "workload: {trace: trace.csv}\ncluster:\n  pools:\n";
    for (const std::string pool : {"name: a, cpu: 8, memory: 16GiB, gpus: 2, rnics: 2",
                                   "name: b, cpu: 5, memory: 8GiB, rnics: 1",
                                   "name: c, cpu: 12, memory: 12GiB, gpus: 1, rnics: 2"}) {
      text += fmt::format("    - {{{}, count: 2, price: {}", pool,
                          one_of({"1", "1", "2", "0.7", "3.5"}));
      text += one_of({"", "", "", ", accepts: [X]"}) + "}\n";
    }
    const bool has_racks = !pooled && random_.below(5) == 0;
    if (pooled) text += "  pooled: true\n";
    if (has_racks) text += "  topology: {nodes_per_rack: 2}\n";
    if (!pooled)
      text += one_of({"", "", "", "", "  failures: [{mtbf: 100s, repair: 20s}]\n",
                      "  changes: [{kind: outage, at: 30s, pool: a, count: 1}]\n"});
    text += "scheduler:\n  placement: " + one_of({"first-fit", "best-fit", "spread", "random"});
    if (random_.below(6) == 0) {
      text += "\n  kind: srtf";
    } else {
      text += "\n  blocking: " + one_of({"skip", "skip", "strict", "drop"});
      text += one_of({"", "", "\n  start_latency: 3s", "\n  preemption: true\n  queue: priority"});
    }
    text += one_of({"", "", "", "\nperiod: {from: 15s, to: 50s}"});
    text += "\nplan:\n  targets: " +
            one_of({"{wait.max: 0s}", "{wait.max: 0s}", "{wait.max: 15s}", "{wait.mean: 4s}",
                    "{wait.p90: 0s}", "{wait.p50: 5s}", "{jct.max: 90s}", "{jct.mean: 50s}",
                    "{roles.X.wait.max: 0s, roles.Y.delay.p50: 10s}", "{jobs.never_started: 1}",
                    "{wait.zero_share: {min: 75%}}", "{queue.peak: 2}",
                    "{wait.p90: 30s, allocation.cpu.peak: {min: 0.7}}"});
    text += fmt::format(
        "\n  vary: [{{name: a, max: {0}}}, {{name: b, max: {0}}}, {{name: c, max: {0}}}]\n",
        kMaxNodeCount);
    return text + (has_racks ? "  survive: rack\n" : "");
  }

 private:
  std::string one_of(const std::vector<std::string>& choices) {
    return choices[random_.below(choices.size())];
  }

  Random random_;
};

bool meets_in_whole_runs(const Problem& problem, const Counts& counts) {
  const Trial whole = run_trial(problem, counts, {}, Depth::whole);
  EXPECT_EQ(run_trial(problem, counts, {}, Depth::until_failure).outcome.meets, whole.outcome.meets)
      << "abandoning a run changed its verdict";
  if (!whole.outcome.meets || !problem.spec->survives_rack) return whole.outcome.meets;
  const std::vector<PoolUse> uses = use_by_pool(whole.run);
  return std::ranges::all_of(whole.run.fleet.nodes, [&](const Node& node) {
    const RackLoss loss{node.location.value_or(Location{}).rack, uses[node.type].busiest};
    return run_trial(problem, counts, {0, loss}, Depth::whole).outcome.meets;
  });
}

std::optional<double> least_cost(const Problem& problem) {
  constexpr std::int64_t kSide = kMaxNodeCount + 1;
  const Space& space = problem.bound.space;
  std::optional<double> least;
  for (std::int64_t index = 1; index < kSide * kSide * kSide; ++index) {
    const Counts counts{index % kSide, index / kSide % kSide, index / kSide / kSide};
    if (!meets_in_whole_runs(problem, counts)) continue;
    EXPECT_TRUE(space.allows(counts)) << "a cut rules out " << describe_fleet(space.pools, counts);
    least = std::min(least.value_or(space.cost(counts)), space.cost(counts));
  }
  return least;
}

class PlanMatchesBruteForce : public ::testing::TestWithParam<int> {};

TEST_P(PlanMatchesBruteForce, AndItsBoundIsNoHigher) {
  const testing::ScratchFolder folder;
  RandomCase random(GetParam());
  const std::string trace = random.trace();
  const std::string scenario = random.scenario();
  SCOPED_TRACE(trace + scenario);
  folder.write("trace.csv", trace);
  const Spec spec = load_spec(folder.write("plan.yaml", scenario), {});
  const Problem problem = pose(spec, Backend::simd);
  const Options options{.threads = 1 + GetParam() % 3, .with_studies = false};
  const std::optional<double> least = least_cost(problem);
  if (!least) {
    EXPECT_THROW(make_plan(spec, options), NoFleet);
    return;
  }
  EXPECT_LE(problem.bound.cost.value_or(*least + 1), *least + 1e-9);
  const Plan plan = make_plan(spec, options);
  EXPECT_EQ(plan.cost(), *least);
  EXPECT_TRUE(plan.is_exhaustive);
}

INSTANTIATE_TEST_SUITE_P(Random, PlanMatchesBruteForce, ::testing::Range(0, 30));

}  // namespace
}  // namespace berth::plan
