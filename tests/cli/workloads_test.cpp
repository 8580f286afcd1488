#include "tests/cli/what_if_program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Workloads : public WhatIf {
 protected:
  Workloads() {
    folder.write("s.csv", dlrm_header +
                              "x,HN,a,1,2,0,1,1,-1,10,10,100\n"
                              "y,CN,web,1,0,0,1,1,-1,0,0,100\n");
    folder.write("b.csv", "job,submit,duration,gpus,app,user\nfirst,0,20,2,a,u\nx,5,30,2,a,u\n");
    folder.write("s.yaml", R"(
workload:
  - {name: serving, priority: 5, trace: s.csv}
  - {name: batch, priority: 1, trace: b.csv}
cluster:
  pools:
    - {name: cn, count: 1, cpu: 8, accepts: [CN]}
    - {name: hn, count: 1, cpu: 8, gpus: 2, accepts: [HN, batch]}
scheduler: {queue: priority}
)");
  }
};

TEST_F(Workloads, ShareOneFleetAndKeepTheirNames) {
  run("s.yaml");
  const std::string jobs = read("r/jobs.csv");
  EXPECT_THAT(jobs, HasSubstr("\nserving/x,serving/a,HN,,finished,0,10,20,100,"));
  EXPECT_THAT(jobs, HasSubstr("\nbatch/x,batch/a,batch,batch/u,finished,0,5,100,130,"));
  EXPECT_EQ(column("r/jobs.csv", "workload").back(), "batch");
  EXPECT_EQ(column("r/jobs.csv", "priority").back(), "1");
  EXPECT_EQ(number("/workloads/serving/wait/max"), 10);
  EXPECT_EQ(number("/workloads/serving/concurrency/peak"), 2);
  EXPECT_EQ(number("/workloads/batch/wait/max"), 95);
  EXPECT_EQ(number("/workloads/batch/concurrency/peak"), 1);
  EXPECT_EQ(number("/workload/audit/rows_read"), 4);
  EXPECT_THAT(read("r/nodes.csv"), HasSubstr(",HN|batch,"));
  EXPECT_THAT(read("r/report.html"), HasSubstr("Waits by workload"));
  expect_replay("batch/x");

  EXPECT_THAT(berth("explain r first").out, HasSubstr("batch/first"));
  EXPECT_THAT(berth("explain r x").err, HasSubstr("expected one of 'serving/x'"));
  folder.write("b.csv", read("b.csv") + "more,9,1,1,a,u\n");
  EXPECT_THAT(berth("explain r first").err, HasSubstr("provenance.trace_sha256"));
}

TEST_F(Workloads, RulesTakePlainNamesUnlessTheyAreAmbiguous) {
  run("s.yaml --set 'scheduler.quotas={gpus: {u: 1}}'"
      " --set 'scheduler.anti_affinity={apps: [web, batch/a]}'");
  EXPECT_EQ(number("/workloads/batch/jobs/unschedulable"), 2);
  expect_refusal("run s.yaml --set 'scheduler.anti_affinity={app: a}'",
                 "found 'a', which several workloads have; expected one of 'serving/a'");
}

TEST_F(Workloads, ASweepFollowsEachOnesKeysAndFiles) {
  const std::string sweep =
      "sweep s.yaml --out w --set 'sweep={workload.batch.priority: [1, 9],"
      " workload.batch.trace: [b.csv, c.csv]}'";
  folder.write("c.csv", "job,submit,duration,gpus\nonly,0,70,2\n");
  ASSERT_EQ(berth(sweep).status, 0);
  const std::string before = read("w/runs.csv");
  EXPECT_THAT(before, HasSubstr("workloads.batch.wait.max"));
  EXPECT_THAT(berth(sweep).out, HasSubstr("0 done now, 4 reused"));
  folder.write("c.csv", "job,submit,duration,gpus\nonly,0,80,2\n");
  EXPECT_THAT(berth(sweep).out, HasSubstr("2 done now, 2 reused"));
  EXPECT_NE(read("w/runs.csv"), before);
  ASSERT_EQ(berth("sweep w/scenario.yaml --out again").status, 0);
  EXPECT_EQ(read("again/runs.csv"), read("w/runs.csv"));

  run("s.yaml --set workload.batch.priority=9");
  EXPECT_EQ(number("/workloads/batch/wait/max"), 15);
}

TEST_F(Workloads, TwoOfOneSyntheticKindDiffer) {
  run("demo --no-report --set 'workload=[{name: a, synthetic: {like: dlrm, scale: 0.01}},"
      " {name: b, synthetic: {like: dlrm, scale: 0.01}}]'");
  const double first = number("/workloads/a/gpu_hours_served");
  EXPECT_NE(number("/workloads/b/gpu_hours_served"), first);
}

TEST_F(Workloads, MistakesAreNamed) {
  expect_refusal("run s.yaml --set workload.batch.name=serving", "found the name 'serving' again");
  expect_refusal("run s.yaml --set workload.batch.name=a/b", "expected a name without");
  expect_refusal("run s.yaml --set workload.batch.name=null", "workload.1.name: missing");
  expect_refusal("run s.yaml --set workload.batch.inflate=100",
                 "workload.batch.inflate: found it in");
  expect_refusal("run s.yaml --set workload.limit=1", "the name of an item (serving, batch)");
  expect_refusal("run s.yaml --set workload.batch.filter.apps=b", "workload.batch: filter.apps");
  expect_refusal("run demo --set workload.priority=1", "expected it only in a list");
  expect_refusal("run s.yaml --set workload.batch.trace=s.csv", "shares the role 'CN'");
  run("s.yaml --set cluster.pools.hn.accepts=HN --set scheduler.queue=fifo");
  EXPECT_THAT(warnings, HasSubstr("no pool accepts the workload 'batch'"));
  EXPECT_THAT(warnings, HasSubstr("priorities have no effect"));
}

TEST_F(Workloads, InTheExamplesPreemptionSparesTheServices) {
  run("shared-fleet --no-report");
  const double queued = number("/workloads/serving/wait/mean");
  EXPECT_GT(number("/workloads/training/jobs/finished"), 0);
  run("preemption --no-report");
  EXPECT_LT(number("/workloads/serving/wait/mean"), queued);
}

}  // namespace
}  // namespace berth::testing
