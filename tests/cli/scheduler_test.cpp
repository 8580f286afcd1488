// The kinds of scheduler, from a scenario to its results.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cli/what_if_program.hpp"

namespace berth::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Kinds : public WhatIf {
 protected:
  Kinds() {
    folder.write("trace.csv", "job,submit,duration,gpus\nlong,0,100,8\nshort,10,20,8\n");
    folder.write("s.yaml",
                 "workload: {trace: trace.csv}\ncluster: {pools: [{count: 1, gpus: 8}]}\n");
  }
};

TEST_F(Kinds, ASuspensionCountsAsWaitingAndIsExplained) {
  run("s.yaml --set 'scheduler={kind: srtf, restart_cost: 5s}'");
  EXPECT_THAT(column("r/jobs.csv", "end"), ElementsAre("125", "30"));
  EXPECT_THAT(column("r/jobs.csv", "wait"), ElementsAre("20", "0"));
  EXPECT_THAT(column("r/placements.csv", "start"), ElementsAre("0", "30", "10"));
  EXPECT_EQ(summary["suspensions"]["total"], 1);
  EXPECT_EQ(summary["waiting"]["by_reason"]["gpu"]["shortage"], 20);
  EXPECT_THAT(berth("explain r long").out,
              AllOf(HasSubstr("srtf, requested estimates"),
                    HasSubstr("Suspended  at 10 s by short; started again after 20 s")));
  expect_replay("long");
}

TEST_F(Kinds, AJobThatWaitsForARoundWaitsForTheScheduler) {
  run("s.yaml --set scheduler.kind=lucid-tiresias --set cluster.pools.0.count=2");
  EXPECT_THAT(column("r/jobs.csv", "start"), ElementsAre("0", "60"));
  EXPECT_THAT(column("r/jobs.csv", "blocked_by"), ElementsAre("", "scheduler"));
  EXPECT_THAT(berth("explain r short").out,
              HasSubstr("50 s for scheduler: held back though it fits"));
  expect_replay("short");
}

TEST_F(Kinds, CanBeSweptAndPlannedFor) {
  ASSERT_EQ(
      berth("sweep s.yaml --out w --set 'sweep.scheduler.kind=[queue, srtf, tiresias]'").status, 0);
  EXPECT_THAT(column("w/runs.csv", "jct.mean"), ElementsAre("105", "70", "105"));
  for (const auto& [limit, nodes] : {std::pair("20s", 1), {"19s", 2}}) {
    summarize(std::string("plan s.yaml --set scheduler.kind=srtf --set 'plan.targets={wait.max: ") +
              limit + "}'");
    EXPECT_THAT(read("r/scenario.yaml"), HasSubstr("count: " + std::to_string(nodes)));
  }
}

TEST_F(Kinds, RefuseKeysThatTheyDoNotUse) {
  expect_refusal("run s.yaml --set 'scheduler={kind: srtf, blocking: strict}'", "srtf");
  expect_refusal("run s.yaml --set scheduler.restart_cost=5s", "queue");
  expect_refusal("run s.yaml --set 'scheduler={kind: tiresias, thresholds: [2h, 1h]}'",
                 "thresholds");
}

// A job of 12 GPUs is cut into 8 and 4, which moves the tasks of all later jobs.
TEST_F(Kinds, QueueOrdersAndEstimatorsSeeEachJobsOwnRequestAfterACut) {
  folder.write(
      "trace.csv",
      "job,submit,duration,gpu\nfill,0,100,12\nsmall,1,100,5\nlarge,2,100,8\ntiny,1000,1,1\n");
  const std::string scenario =
      "s.yaml --set 'cluster.pools=[{name: a, count: 1, gpus: 8}, {name: b, count: 1, gpus: 4}]'";
  for (const char* scheduler : {"{queue: smallest-first}", "{queue: sjf, estimator: history}"}) {
    run(scenario + " --set 'scheduler=" + scheduler + "'");
    EXPECT_THAT(column("r/jobs.csv", "start"), ElementsAre("0", "100", "200", "1000"));
  }
}

}  // namespace
}  // namespace berth::testing
