#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "tests/cli/program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Plugins : public Program {
 protected:
  Plugins() {
    std::filesystem::copy(BERTH_EXAMPLE_PLUGIN, folder.path() / "example.so");
    std::filesystem::copy(BERTH_HOSTILE_PLUGIN, folder.path() / "hostile.so");
    folder.write("trace.csv",
                 "job,submit,duration,cpu,gpus\n"
                 "long,0,100,4,0.6\n"
                 "short,0,10,4,0.6\n");
    folder.write("s.yaml", R"(
plugins: [example.so, hostile.so]
workload: {trace: trace.csv}
cluster:
  pools:
    - {name: lean, count: 1, cpu: 8, gpus: 2}
    - {name: rich, count: 1, cpu: 32, gpus: 2}
)");
  }

  void expect_error(const std::string& setting, const std::string& message) const {
    expect_refusal("run s.yaml --set '" + setting + "'", message);
  }

  void store_run() const {
    ASSERT_EQ(berth("run s.yaml --out r --set plugins=hostile.so").status, 0);
  }

  // `edit` is a shell command that comes first.
  void expect_not_loaded(const std::string& edit, const std::string& message) const {
    const Outcome outcome = berth("explain r long", edit + " && MARK_OF_LOADING=mark");
    EXPECT_EQ(outcome.status, 2) << edit;
    EXPECT_THAT(outcome.err, HasSubstr("was not loaded, since " + message));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "mark")) << edit;
  }
};

TEST_F(Plugins, AddAPlacementPolicyWithParameters) {
  ASSERT_EQ(
      berth("run s.yaml --out r --set 'scheduler.placement={name: keep-ratio, cores_per_gpu: 20}'")
          .status,
      0);
  EXPECT_THAT(read("r/placements.csv"), HasSubstr("\nlong,1,,,rich-0,"));
  // 28 cores beside 1.4 GPUs are just right, and 4 are 24 too few.
  EXPECT_THAT(berth("explain r long").out, ::testing::ContainsRegex("lean-0 +2 +-24 "));

  ASSERT_EQ(berth("run s.yaml --out r --set scheduler.placement=keep-ratio --set "
                  "scheduler.placement.cores_per_gpu=2")
                .status,
            0);
  EXPECT_THAT(read("r/placements.csv"), HasSubstr("\nlong,1,,,lean-0,"));
  ASSERT_EQ(berth("run r/scenario.yaml --out again").status, 0);
  EXPECT_EQ(read("again/placements.csv"), read("r/placements.csv"));
}

TEST_F(Plugins, AddAQueueOrder) {
  ASSERT_EQ(berth("run s.yaml --out r --set scheduler.queue=least-gpu-time --set "
                  "'cluster.pools=[{count: 1, gpus: 1}]'")
                .status,
            0);
  EXPECT_THAT(read("r/jobs.csv"), HasSubstr("\nlong,,,,finished,0,0,10,110,"));
}

TEST_F(Plugins, AddASchedulerWithStateAndParameters) {
  ASSERT_EQ(berth("run s.yaml --out r --set 'scheduler={kind: round-robin, quantum_seconds: 6, "
                  "restart_cost: 1s}' --set 'cluster.pools=[{count: 1, gpus: 1}]'")
                .status,
            0);
  EXPECT_THAT(column("r/placements.csv", "start"),
              ::testing::ElementsAre("0", "12", "23", "6", "18"));
  EXPECT_THAT(column("r/jobs.csv", "end"), ::testing::ElementsAre("113", "23"));
  EXPECT_THAT(berth("explain r long").out, HasSubstr("Suspended  at 6 s by the scheduler"));
}

TEST_F(Plugins, ASchedulerMayChooseNodesAndSpeeds) {
  ASSERT_EQ(
      berth("run s.yaml --out r --set scheduler.kind=last-node --set 'cluster.pools=[{name: slow, "
            "count: 1, gpus: 1, price: 0.5}, {name: fast, count: 1, gpus: 1, price: 4}]'")
          .status,
      0);
  EXPECT_THAT(column("r/placements.csv", "node"), ::testing::ElementsAre("fast-0", "slow-0"));
  EXPECT_THAT(column("r/jobs.csv", "end"), ::testing::ElementsAre("25", "20"));
}

TEST_F(Plugins, InvalidDecisionsAreErrorsThatNameTheScheduler) {
  const std::string title = "the scheduler 'wrong' of the plugin 'hostile.so'";
  for (int mistake = 0;
       const char* message :
       {", at 0 s, started the job 'short', which does not fit anywhere",
        ", at 0 s, suspended the job 'long', which is waiting",
        ", at 0 s, asked to be woken at 0 s", ", at 0 s, asked about job number 7",
        ", at 0 s, asked for node number 7", " threw an exception: out of ideas"}) {
    expect_refusal(
        "run s.yaml --set 'cluster.pools=[{count: 1, gpus: 1}]' --set 'scheduler={kind: wrong, "
        "mistake: " +
            std::to_string(mistake++) + "}'",
        title + message);
  }
}

TEST_F(Plugins, OneThatWasBuiltAgainstTheFirstReleaseGivesTheSameResults) {
  std::filesystem::copy(BERTH_RELEASED_PLUGIN, folder.path() / "released.so");
  const std::string run =
      "run s.yaml --set 'scheduler={placement: keep-ratio, queue: least-gpu-time}' --out ";
  ASSERT_EQ(berth(run + "old --set plugins=released.so").status, 0);
  ASSERT_EQ(berth(run + "new").status, 0);
  EXPECT_EQ(read("old/placements.csv"), read("new/placements.csv"));
}

TEST_F(Plugins, OfAStoredRunAreCheckedBeforeTheyAreLoaded) {
  store_run();
  EXPECT_EQ(berth("explain r long", "MARK_OF_LOADING=unchanged").status, 0);
  EXPECT_EQ(read("unchanged"), "loaded");
  expect_not_loaded("echo more >>hostile.so", "it has changed since this run");
  expect_not_loaded("sed -i /others_sha256/d r/scenario.yaml", "the run stored no hash of it");
}

// Whoever made the folder also wrote its hashes.
TEST_F(Plugins, ThatComeWithAFolderAreNotLoadedToExplainIt) {
  store_run();
  expect_not_loaded("cp hostile.so r && sed -i s,/hostile.so,/r/hostile.so, r/scenario.yaml",
                    "it came with the folder");
  expect_not_loaded("sed -i 's,/.*/hostile.so,../hostile.so,' r/scenario.yaml",
                    "its path is not as berth stores it");
  ASSERT_EQ(berth("run r/scenario.yaml --out trusted").status, 0);
  EXPECT_EQ(berth("explain trusted long").status, 0);
}

TEST_F(Plugins, OfAnotherUsersRunAreNotLoadedToExplainIt) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file away";
  store_run();
  expect_not_loaded("chown -R 12345 r", "the folder is another user's");
}

TEST_F(Plugins, AreNotLoadedToStudyAStoredRun) {
  store_run();
  for (const char* command : {"rules r --keyword long-wait", "analyze r/scenario.yaml"}) {
    berth(command, "MARK_OF_LOADING=mark");
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "mark")) << command;
  }
}

TEST_F(Plugins, MayChooseTheDevice) {
  ASSERT_EQ(berth("run s.yaml --out r --set workload.limit=1 --set 'scheduler.placement={name: "
                  "fixed, gpu: 1}'")
                .status,
            0);
  EXPECT_THAT(read("r/placements.csv"), HasSubstr(",600,1,0,"));
}

TEST_F(Plugins, InvalidChoicesAreErrors) {
  expect_error("scheduler.placement={name: fixed, gpu: 0}",
               "the policy 'fixed' of the plugin 'hostile.so' made an invalid choice on a "
               "node of pool 'lean': found GPU 0 with 400 free, expected one with 600");
  for (const auto& [setting, message] :
       {std::pair("scheduler.placement={name: fixed, gpu: 2}", "found GPU 2, expected 0 to 1"),
        {"scheduler.placement={name: fixed, gpu: -2}", "found GPU -2, expected 0 to 1"},
        {"scheduler.placement={name: fixed, rnic: 0}", "asks for no share of one RNIC"},
        {"scheduler.placement=nan", "expected a finite number"},
        {"scheduler.placement=throwing", "threw an exception: out of ideas"},
        {"scheduler.queue=nan", "gave job 'long' an invalid rank"}}) {
    expect_error(setting, message);
  }
}

TEST_F(Plugins, BadLibrariesAndNamesAreErrors) {
  for (const auto& [setting, message] :
       {std::pair("plugins=exampel.so", "did you mean 'example.so'?"),
        {"plugins=trace.csv", "trace.csv: cannot be loaded"},
        {"plugins=trace.csv", "trace.csv: file too short"},
        {"plugins=[example.so, example.so]", "found the name 'keep-ratio', which is already taken"},
        {"scheduler.placement=keep-ration", "did you mean 'keep-ratio'?"},
        {"scheduler.placement={name: keep-ratio, cores_per_gpu: -1}",
         "expected a number from 0"}}) {
    expect_error(setting, message);
  }
}

}  // namespace
}  // namespace berth::testing
