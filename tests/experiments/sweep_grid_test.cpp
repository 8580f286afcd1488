#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "experiments/sweep/tasks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/input_error.hpp"

namespace berth::sweep {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using Texts = std::vector<std::string>;

class SweepGrid : public ::testing::Test {
 protected:
  // `sweep:` is on line 4.
  Grid grid_of(const std::string& sweep, const Texts& overrides = {}) const {
    const auto file = folder.write("s.yaml", R"(workload: {synthetic: dlrm}
cluster:
  pools: [{name: cn, count: 4, memory: 1TiB}]
sweep:
)" + sweep);
    return read_grid(file, overrides);
  }

  Tasks tasks_of(const Grid& grid) const {
    Fingerprints fingerprints(folder.path() / "out");
    return list_tasks(grid, fingerprints, 2);
  }

  Texts runs_of(const std::string& sweep, const Texts& overrides = {}) const {
    const Grid grid = grid_of(sweep, overrides);
    Texts runs;
    for (const Task& task : tasks_of(grid).all) runs.push_back(grid.describe(task.run));
    return runs;
  }

  std::string range_of(const std::string& key, const std::string& range) const {
    std::string labels;
    const Texts runs = runs_of("  " + key + ": " + range);
    for (const std::string& run : runs) labels += run.substr(key.size() + 1) + ' ';
    return labels;
  }

  // Without the folder of the file.
  std::string error_of(const std::string& sweep, const Texts& overrides = {}) const {
    std::string text = testing::input_error_of([&] { runs_of(sweep, overrides); });
    const std::string prefix = folder.path() / "";
    for (std::size_t at = 0; (at = text.find(prefix)) != std::string::npos;)
      text.erase(at, prefix.size());
    return text;
  }

  berth::testing::ScratchFolder folder;
};

TEST_F(SweepGrid, TheLastKeyChangesFastest) {
  EXPECT_THAT(runs_of("  scheduler.placement: [spread, {name: best-fit, gpu: 8}]\n  seed: [7, 3]"),
              ElementsAre("scheduler.placement=spread seed=7", "scheduler.placement=spread seed=3",
                          "scheduler.placement={name: best-fit, gpu: 8} seed=7",
                          "scheduler.placement={name: best-fit, gpu: 8} seed=3"));
}

TEST_F(SweepGrid, LinesMayEndInCarriageReturns) {
  const auto file = folder.write("cr.yaml", "# A comment\rsweep:\r  seed: [1, 2]\r");
  EXPECT_EQ(read_grid(file, {}).describe(1), "seed=2");
}

TEST_F(SweepGrid, RangesAreExact) {
  EXPECT_EQ(range_of("seed", "{from: 42, to: 44}"), "42 43 44 ");
  EXPECT_EQ(range_of("seed", "{from: 10, to: 3, step: -3}"), "10 7 4 ");
  EXPECT_EQ(range_of("seed", "{from: 999999999999999998, to: 1e18}"),
            "999999999999999998 999999999999999999 1000000000000000000 ");
  EXPECT_EQ(range_of("workload.sample", "{from: 0.1, to: 0.4, step: 1e-1}"), "0.1 0.2 0.3 0.4 ");
  EXPECT_EQ(range_of("cluster.pools.cn.memory", "{from: 512GiB, to: 1.5TiB, step: 0.5TiB}"),
            "512GiB 1024GiB 1536GiB ");
  EXPECT_EQ(range_of("scheduler.start_latency", "{from: 0, to: 1min, step: 30s}"), "0s 30s 60s ");
}

TEST_F(SweepGrid, ABadRangeSaysWhatIsWrong) {
  EXPECT_THAT(error_of("  seed: {from: 5, to: 1}"), HasSubstr("a step that leads from the one"));
  EXPECT_THAT(error_of("  seed: {from: 1, to: 5, step: 0}"), HasSubstr("a step that leads"));
  EXPECT_THAT(error_of("  seed: {from: 1, to: 5, stpe: 2}"), HasSubstr("did you mean 'step'?"));
  EXPECT_THAT(error_of("  seed: {from: 1}"), HasSubstr("s.yaml:5: sweep.seed.to: missing"));
  EXPECT_THAT(error_of("  seed: {from: 1, to: many}"),
              HasSubstr("found 'many', expected a number"));
  EXPECT_THAT(error_of("  seed: {from: 1, to: 2, step: 0.5}"), HasSubstr("seed: found '1.5'"));
  EXPECT_THAT(error_of("  workload.window.to: {from: 1h, to: 3h, step: 30}"),
              HasSubstr("in one unit"));
  EXPECT_THAT(error_of("  cluster.pools.cn.disk: {from: 1GB, to: 3GiB}"), HasSubstr("in one unit"));
}

TEST_F(SweepGrid, EveryMistakeIsNamedOnceWithItsLine) {
  EXPECT_EQ(
      error_of(R"(  scheduler.queue: [fifo, sjff]
  scheduler.blockng:
    - skip
    - easy
  seed: [1, 2, 1]
  cluster.pools.cn.count: []
  seed: [4]
)"),
      "s.yaml:5: scheduler.queue: found 'sjff', expected " +
          [&] {
            const std::string alone = error_of("  scheduler.queue: sjff");
            return alone.substr(alone.find("one of"));
          }() +
          "\ns.yaml:7: scheduler.blockng: unknown key; did you mean 'blocking'?"
          "\ns.yaml:9: sweep.seed: found '1' again, expected each once"
          "\ns.yaml:10: sweep.cluster.pools.cn.count: found '[]', expected a list of values "
          "or a range {from, to, step}"
          "\ns.yaml:11: sweep.seed: repeated key; it is also on line 9");
  EXPECT_THAT(error_of("  scheduler: {queue: [fifo, sjf]}"), HasSubstr("as in 'scheduler.queue'"));
  EXPECT_THAT(error_of("  cases: [{seed: 1}]\n  seed: [2]"), HasSubstr("sweep.seed: repeated key"));
  EXPECT_THAT(error_of("  cases: [1]"), HasSubstr("expected a list of maps"));
  EXPECT_THAT(error_of(""), HasSubstr("s.yaml:4: sweep: found 'null', expected keys"));
}

TEST_F(SweepGrid, AMistakeInOneCombinationIsFound) {
  EXPECT_EQ(error_of("  workload.window.from: [1h, 3h]\n  workload.window.to: [4h, 2h]"),
            "s.yaml:6: workload.window.to: found '2h', expected a time after the window's start");
}

TEST_F(SweepGrid, TooManyRunsAreRefusedWithTheLimit) {
  EXPECT_EQ(
      error_of("  seed: {from: 1, to: 1e6}\n  workload.limit: {from: 1, to: 1e6}"),
      "s.yaml:4: sweep: found 1,000,000,000,000 runs, expected at most the limit of 1,000,000");
}

TEST_F(SweepGrid, ASweptValueReplacesItsRivalAndIsFoundBesideTheFile) {
  folder.write("t.csv", "");
  const Scenario scenario = grid_of("  workload.trace: [t.csv]").scenario(0);
  EXPECT_FALSE(scenario.workload.synthetic);
  EXPECT_EQ(scenario.workload.trace.path, std::filesystem::canonical(folder.path() / "t.csv"));
}

TEST_F(SweepGrid, AKeyInsideASweptMapAppliesInAnyOrder) {
  const Grid grid = grid_of("  scheduler.placement.gpu: [7]\n  scheduler.placement: [spread]");
  const SchedulerSpec scheduler = grid.scenario(0).scheduler;
  EXPECT_EQ(scheduler.placement, "spread");
  EXPECT_THAT(scheduler.placement_parameters.numbers, ElementsAre(1, 1, 0, 7, 0));
}

TEST_F(SweepGrid, SetPinsReplacesAddsAndRemovesAxes) {
  const std::string sweep = "  cluster.pools.cn.count: [1, 2]\n  seed: {from: 1, to: 2}";
  const auto last = [&](const Texts& overrides) {
    const Texts runs = runs_of(sweep, overrides);
    return std::to_string(runs.size()) + ' ' + runs.back();
  };
  EXPECT_EQ(last({"seed=9"}), "2 cluster.pools.cn.count=2 seed=9");
  EXPECT_EQ(last({"cluster.pools.0.count=5"}), "2 cluster.pools.cn.count=5 seed=2");
  EXPECT_EQ(last({"sweep.seed=[4, 5, 6]"}), "6 cluster.pools.cn.count=2 seed=6");
  EXPECT_EQ(last({"sweep.seed.to=4"}), "8 cluster.pools.cn.count=2 seed=4");
  EXPECT_EQ(last({"sweep.seed=null"}), "2 cluster.pools.cn.count=2");
  EXPECT_EQ(last({"sweep={seed: [8]}"}), "1 seed=8");
  EXPECT_THAT(last({"sweep.scheduler.queue=[fifo, sjf]"}), EndsWith("seed=2 scheduler.queue=sjf"));
  EXPECT_THAT(runs_of("  scheduler.placement: [spread]", {"scheduler.placement.gpu=3"}),
              ElementsAre("scheduler.placement=spread scheduler.placement.gpu=3"));
  EXPECT_THAT(
      runs_of("  cases: [{seed: 1, workload.limit: 5}, {seed: 2, workload.limit: 5}, {seed: 3}]",
              {"seed=4"}),
      ElementsAre("workload.limit=5 seed=4", "seed=4"));
}

TEST_F(SweepGrid, RunsShareATraceUnlessItDependsOnThem) {
  folder.write("t.csv", "");
  const auto groups = [&](const std::string& sweep) {
    std::string text;
    for (const Task& task : tasks_of(grid_of(sweep)).all)
      text += std::to_string(task.source) + std::to_string(task.workload) + ' ';
    return text;
  };
  EXPECT_EQ(groups("  scheduler.queue: [fifo, sjf]\n  seed: [1, 2]"), "00 11 00 11 ");
  EXPECT_EQ(
      groups("  workload.trace: t.csv\n  scheduler.queue: [fifo, sjf]\n  workload.limit: [1, 2]"),
      "00 01 00 01 ");
}

TEST_F(SweepGrid, TheStoredScenarioGivesTheSameRunsFromAnotherFolder) {
  folder.write("t.csv", "");
  for (const char* sweep :
       {"  workload.trace: [t.csv]\n  workload.limit: [null, 5]\n  workload.load: [2]",
        "  scheduler.placement.name: [first-fit, spread]\n  seed: {from: 1, to: 2}",
        ("  scheduler.placement: [{label: heavy, value: {name: spread, gpu: 8}}, best-fit]\n"
         "  scheduler.placement.cpu: [2]"),
        "  scheduler.kind: [queue, helios-srtf, tiresias]",
        "  scheduler.kind: [tiresias, lucid-tiresias]\nscheduler: {round: 7s}",
        "  scheduler.kind: [srtf, helios-srtf]\n  scheduler.placement.name: [spread]",
        "  scheduler: [{kind: srtf}, {queue: sjf}, {kind: tiresias, thresholds: 1h}]",
        "  scheduler: [{ties: shuffled}]\n  scheduler.kind: [queue, helios-srtf]",
        "  cases: [{scheduler.queue: sjf}, {scheduler.kind: tiresias, scheduler.round: 7s}]",
        "  cases: [{seed: 2}, {workload.trace: t.csv, seed: 3}, {}]"}) {
    const Grid grid = grid_of(sweep, {"cluster.pools.cn.count=9"});
    const Grid again = read_grid(folder.write("out/scenario.yaml", stored_scenario(grid)), {});
    EXPECT_EQ(tasks_of(again).fingerprints, tasks_of(grid).fingerprints) << sweep;
    EXPECT_EQ(again.keys(), grid.keys());
    EXPECT_EQ(again.values(0)[0]->label, grid.values(0)[0]->label);
    EXPECT_EQ(stored_scenario(again), stored_scenario(grid));
  }
}

TEST_F(SweepGrid, AFingerprintFollowsTheContentOfEveryInput) {
  for (const char* file :
       {"t/deep/a.csv", "nodes.csv", "stream.csv", "p/pai_job_table.csv", "p/pai_task_table.csv"})
    folder.write(file, "1");
  const Grid grid = grid_of(
      "  workload.trace: [t, p/pai_job_table.csv]\n  cluster.nodes: nodes.csv\n"
      "  workload.inflate: [{load: 100, stream: stream.csv}]");
  const auto changes = [&](const char* file, const char* content) {
    const Texts before = tasks_of(grid).fingerprints;
    folder.write(file, content);
    const Texts after = tasks_of(grid).fingerprints;
    return std::pair(before[0] != after[0], before[1] != after[1]);
  };
  EXPECT_EQ(changes("nodes.csv", "1"), std::pair(false, false));
  EXPECT_EQ(changes("nodes.csv", "2"), std::pair(true, true));
  EXPECT_EQ(changes("stream.csv", "2"), std::pair(true, true));
  EXPECT_EQ(changes("t/deep/a.csv", "2"), std::pair(true, false));
  EXPECT_EQ(changes("t/new.csv", ""), std::pair(true, false));
  EXPECT_EQ(changes("p/pai_task_table.csv", "2"), std::pair(false, true));

  Fingerprints fingerprints("");
  fingerprints.of(grid.scenario(0));
  EXPECT_NO_THROW(fingerprints.check_unchanged(grid.scenario(0)));
  folder.write("nodes.csv", "longer");
  EXPECT_THROW(fingerprints.check_unchanged(grid.scenario(0)), InputError);
}

}  // namespace
}  // namespace berth::sweep
