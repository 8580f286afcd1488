#include <algorithm>

#include "tests/cli/sweep_program.hpp"

namespace berth::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Sweep = SweepProgram;

// Runs the shell's `command` once the sweep that follows this, as process $$, has kept a run.
std::string after_first_run(const std::string& command) {
  return "sh -c '(until grep -qs \"^.\\{16\\}run\" r/.berth-runs/*.runs || ! kill -0 $$; do sleep "
         "0.01; done; " +
         command + ") & exec \"$0\" \"$@\"'";
}

TEST_F(Sweep, WritesTheTableAndTheRankingWorkedOutByHand) {
  const Outcome outcome = berth("sweep in/s.yaml --out r --jobs 3");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string table = read("r/runs.csv");
  EXPECT_THAT(table, StartsWith("workload.trace,scheduler.queue,seed,format,"));
  EXPECT_EQ(std::ranges::count(table, '\n'), 13);
  // wait.count, wait.mean, wait.p50 and wait.p90
  EXPECT_THAT(table, ContainsRegex(
                         "\na.csv,fifo,3,[^\n]*,2,50,0,100,[^\n]*\na.csv,sjf,1,[^\n]*,2,5,0,10,"));
  // `huge` never starts, and waits until the longest run ends at 110 s.
  EXPECT_THAT(outcome.out, ContainsRegex("sjf \\(real durations\\) +1 +24.2 s +- +0.5 "));
  EXPECT_THAT(outcome.out, ContainsRegex("fifo +2 +50 s +\\+25.8 s +0.5 "));
  EXPECT_THAT(
      read("r/figures/wait-mean_by_workload-trace.csv"),
      HasSubstr("a,fifo,50,\na,sjf (real durations),5,\nb,fifo,50,\nb,sjf (real durations),43.3"));
  EXPECT_THAT(outcome.err, HasSubstr("'huge' [in 6 of 12 runs]"));
  EXPECT_EQ(outcome.err.find("'huge'"), outcome.err.rfind("'huge'"));
  EXPECT_EQ(sweep("--out r --json"), read("r/summary.json"));
  expect_plain_results("r");
}

TEST_F(Sweep, FleetsOfDifferentCostShowIt) {
  const std::string priced = "--out r --set cluster.pools.gpu.price=20 ";
  EXPECT_THAT(sweep(priced), ::testing::Not(HasSubstr("Cost per hour")));
  const std::string text = sweep(priced + "--set 'sweep={cluster.pools.gpu.count: [1, 2]}'");
  EXPECT_THAT(text, ContainsRegex("Cost per hour\n2 +1 +0 s [^\n]* 40\n1 +2 +50 s [^\n]* 20\n"));
  EXPECT_THAT(read("r/summary.json"), HasSubstr("\"cost_per_hour\": 40.0"));
}

TEST_F(Sweep, TheStoredScenarioGivesTheSameFolder) {
  sweep("--out r --set workload.limit=2");
  ASSERT_EQ(berth("sweep scenario.yaml --out ../again", "cd r &&").status, 0);
  EXPECT_TRUE(results_in("again") == results_in("r"));
}

TEST_F(Sweep, OtherCommandsTakeTheBaseScenario) {
  const Outcome outcome = berth("run in/s.yaml --out r --json");
  EXPECT_THAT(outcome.out, HasSubstr("\"mean\": 50.0"));
  EXPECT_THAT(outcome.err, HasSubstr("`berth sweep` runs every combination"));
  EXPECT_THAT(read("r/scenario.yaml"), Not(HasSubstr("sweep:")));
  EXPECT_EQ(berth("analyze in/s.yaml --json").status, 0);
  EXPECT_THAT(berth("sweep r/scenario.yaml").err, HasSubstr("sweep: missing"));
}

TEST_F(Sweep, AMistakeStopsItBeforeAnythingIsWritten) {
  const Outcome outcome = berth("sweep in/s.yaml --out r --set 'sweep.scheduler.ties=[index, x]'");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--set: scheduler.ties: found 'x'"));
  EXPECT_FALSE(fs::exists(folder.path() / "r"));
}

TEST_F(Sweep, ReusesExactlyTheRunsThatAreUnchanged) {
  EXPECT_THAT(sweep("--out r"), HasSubstr("12 done now, 0 reused"));
  EXPECT_THAT(sweep("--out r"), HasSubstr("0 done now, 12 reused"));
  EXPECT_THAT(sweep("--out r --set sweep.seed.to=4"), HasSubstr("4 done now, 12 reused"));
  EXPECT_THAT(sweep("--out r --set cluster.pools.gpu.count=2"), HasSubstr("12 done now"));

  const auto written = fs::last_write_time(folder.path() / "in/a.csv");
  fs::last_write_time(
      folder.write("in/a.csv", "job,submit,duration,gpus\nlong,0,900,1\nshort,0,10,1\n"), written);
  EXPECT_THAT(sweep("--out r"), HasSubstr("6 done now, 6 reused"));
  expect_plain_results("r");
}

TEST_F(Sweep, AnotherBuildOfTheSameVersionReusesNothing) {
  sweep("--out r");
  std::string program = read_file(BERTH_PROGRAM);
  const std::size_t note = program.find(std::string("\3\0\0\0GNU\0", 8));
  ASSERT_NE(note, std::string::npos);
  program[note + 8] ^= 1;
  fs::permissions(folder.write("rebuilt", program), fs::perms::owner_all);
  const Outcome outcome = berth("sweep in/s.yaml --out r", "sh -c 'exec ./rebuilt \"$@\"'");
  EXPECT_THAT(outcome.out, HasSubstr("12 done now, 0 reused"));
  EXPECT_THAT(outcome.err, HasSubstr("another build of berth"));
}

TEST_F(Sweep, AFailingRunHasItsRowAndIsTriedAgain) {
  const std::string good = read("in/b.csv");
  folder.write("in/b.csv", "job,submit,duration,gpus\nx,0,5,1\ny,0,5,many\n");
  for (const char* counts : {"12 done now, 0 reused", "6 done now, 6 reused"}) {
    const Outcome outcome = berth("sweep in/s.yaml --out r");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr(counts));
    EXPECT_THAT(outcome.err, ContainsRegex("b.csv:3: [^\n]*'many'[^\n]*in 6 of 12 runs"));
  }
  EXPECT_THAT(read("r/runs.csv"), ContainsRegex("\nb.csv,sjf,3,,,[^\n]*b.csv:3: "));
  EXPECT_THAT(read("r/summary.json"), HasSubstr("\"failed\": 6"));
  EXPECT_THAT(read("r/report.html"), HasSubstr("Failed runs"));
  folder.write("in/b.csv", good);
  EXPECT_THAT(sweep("--out r"), HasSubstr("6 done now, 6 reused"));
  expect_plain_results("r");
}

TEST_F(Sweep, APluginThatThrowsFailsOnlyItsOwnRuns) {
  const Outcome outcome = berth("sweep in/s.yaml --out r --set plugins='" BERTH_HOSTILE_PLUGIN
                                "' --set 'sweep.scheduler.placement=[throwing, first-fit]'");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the policy 'throwing' of the plugin"));
  EXPECT_THAT(read("r/summary.json"), HasSubstr("\"finished\": 12,\n    \"failed\": 12"));
}

TEST_F(Sweep, TheStoredScenarioKeepsThePolicyOfASweptPlugin) {
  sweep("--out r --set 'sweep.plugins=[" BERTH_EXAMPLE_PLUGIN
        "]' --set scheduler.placement=keep-ratio --set scheduler.placement.cores_per_gpu=3");
  EXPECT_THAT(berth("sweep r/scenario.yaml --out r").out, HasSubstr("0 done now, 12 reused"));
}

TEST_F(Sweep, ResumesAfterItIsKilled) {
  const std::string longer = "--set sweep.seed.to=15 --no-report";
  for (const char* signal : {"KILL", "INT"}) {
    fs::remove_all(folder.path() / "r");
    berth("sweep in/s.yaml --out r " + longer,
          after_first_run(std::string("kill -") + signal + " $$"));
    EXPECT_THAT(sweep("--out r " + longer), ContainsRegex(" [1-9][0-9]* reused"));
    expect_plain_results("r", longer);
  }
}

TEST_F(Sweep, ResumesAfterTheDiskIsFull) {
  const Outcome outcome = berth("sweep in/s.yaml --out r", "ulimit -f 18 &&");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, ContainsRegex("cannot write r/.berth-runs/[^\n]*: File too large"));
  EXPECT_FALSE(fs::exists(folder.path() / "r/runs.csv"));
  EXPECT_THAT(sweep("--out r"), ContainsRegex(" [1-9] done now, [1-9][0-9]? reused"));

  // With no room for the final files, the earlier ones stay.
  EXPECT_EQ(berth("sweep in/s.yaml --out r --seed 1", "ulimit -f 18 &&").status, 1);
  expect_plain_results("r");
}

TEST_F(Sweep, RemovesNothingThatBerthDidNotWrite) {
  const Outcome refused = berth("sweep in/s.yaml --out in");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("which berth did not write"));

  sweep("--out r");
  EXPECT_THAT(berth("sweep in/s.yaml --out r --set workload.trace=r/runs.csv").err,
              HasSubstr("would remove the input"));
  expect_plain_results("r");

  folder.write("r/figures/mine.svg", "mine");
  sweep("--out r --no-report");
  EXPECT_FALSE(fs::exists(folder.path() / "r/report.html"));
  folder.write("r/report.html", "mine");
  EXPECT_THAT(berth("sweep in/s.yaml --out r").err,
              HasSubstr("'report.html', which berth did not"));
  EXPECT_EQ(read("r/report.html") + read("r/figures/mine.svg"), "minemine");
}

TEST_F(Sweep, WritesThroughNoLinkAndBelievesNoManifest) {
  sweep("--out r --no-report");
  folder.write("mine/wait.svg", "mine");
  folder.write("r/.berth-result", read("r/.berth-result") + "../mine/wait.svg\nfigures/wait.svg\n");
  fs::create_directory_symlink("../mine", folder.path() / "r/figures");
  const auto mine = files_in("mine");
  EXPECT_THAT(berth("sweep in/s.yaml --out r").err, HasSubstr("'figures', which berth did not"));
  sweep("--out r --no-report");
  EXPECT_EQ(files_in("mine"), mine);
}

TEST_F(Sweep, MayWriteToTheCurrentFolder) {
  sweep("--out r --seed 1");
  ASSERT_EQ(berth("sweep ../in/s.yaml --out .", "cd r &&").status, 0);
  expect_plain_results("r");
}

TEST_F(Sweep, TwoProcessesOnOneFolderTakeTurns) {
  const std::string twice = "sh -c '\"$0\" \"$@\" & \"$0\" \"$@\" && wait $!'";
  const std::string out = sweep("--out r", twice);
  EXPECT_THAT(out, HasSubstr("12 done now, 0 reused"));
  EXPECT_THAT(out, HasSubstr("0 done now, 12 reused"));
  expect_plain_results("r");
}

TEST_F(Sweep, TheBundledSweepSaysThatItIsSynthetic) {
  const Outcome outcome = berth("sweep demo-sweep --set workload.synthetic.scale=0.002 --seed 1");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Synthetic data"));
  EXPECT_THAT(read("runs/sweep-demo-sweep/figures/wait-mean_by_cluster-pools-cn-count.svg"),
              HasSubstr("Synthetic data"));
}

}  // namespace
}  // namespace berth::testing
