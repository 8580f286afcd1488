// Right-sizing, and the figures that every cure gets.
#include <map>
#include <string>
#include <vector>

#include "tests/cli/what_if_program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class RewriteLog : public WhatIf {
 protected:
  // On one GPU with 10 GiB.
  void write(const std::string& rows, const std::string& rest = "") const {
    folder.write("jobs.csv",
                 "job,submit,duration,group,gpu,gpu_util,peak_gpu_memory_used\n" + rows);
    folder.write("s.yaml",
                 "workload: {trace: jobs.csv, right_size: {margin: 0}}\n"
                 "cluster: {pools: [{name: gpu, count: 1, gpus: 1, gpu_memory: 10GiB}]}\n" +
                     rest);
  }

  // Of each row of placements.csv, by job.
  std::map<std::string, int> shares() const {
    std::map<std::string, int> all;
    const std::vector<std::string> gpus = column("r/placements.csv", "gpu_milli");
    for (std::size_t row = 0; const std::string& job : column("r/placements.csv", "job"))
      all[job] = std::stoi(gpus[row++]);
    return all;
  }

  using Shares = std::map<std::string, int>;
  const std::string four_quarters =
      "a,0,3600,g,1,25,1\nb,0,3600,g,1,25,1\nc,0,3600,g,1,25,1\nd,0,3600,g,1,25,1\n";
};

TEST_F(RewriteLog, SavesNothingOnAnExclusiveJob) {
  write("");
  folder.write("jobs.csv", "job,submit,duration,gpu,gpu_util,exclusive\na,0,3600,1,10,true\n");
  run("s.yaml");
  EXPECT_EQ(at("/cure/gpu_hours_saved"), 0);
  EXPECT_EQ(at("/cure/right_size/unchanged/exclusive"), 1);
}

TEST_F(RewriteLog, DoubtsAUtilisationThatMayBeAMeanOverGpus) {
  write("a,0,3600,g,8,90,1\n");
  run("s.yaml");
  EXPECT_THAT(warnings, HasSubstr("if the column is a mean over the GPUs"));
  write("a,0,3600,g,8,90,1\nb,0,3600,g,8,400,1\n");
  run("s.yaml");
  EXPECT_THAT(warnings, ::testing::Not(HasSubstr("if the column is a mean")));
}

TEST_F(RewriteLog, SizesToMeasuredUseWithinMemory) {
  write(
      "busy,0,10,,1,50,1\nidle,20,10,,1,0,0\nlarge,40,10,,1,1,6\nhuge,60,10,,1,1,40\n"
      "modest,80,10,,0.25,70,1\nunknown,100,10,,1,,\nodd,120,10,,1,10.1,\n");
  run("s.yaml --set workload.right_size.margin=0.2");
  EXPECT_EQ(shares(), (Shares{{"busy", 600},
                              {"idle", 50},
                              {"large", 750},
                              {"huge", 1000},
                              {"modest", 250},
                              {"unknown", 1000},
                              {"odd", 150}}));
  EXPECT_EQ(at("/cure/right_size"), nlohmann::json::parse(R"({"changed": 4,
    "unchanged": {"needs_its_request": 2, "not_measured": 1}})"));
  EXPECT_THAT(warnings, HasSubstr("GPU memory of 1 of the changed jobs was not measured"));

  run("s.yaml --set workload.right_size.grow=true --set workload.right_size.gpu_memory=20GiB");
  EXPECT_EQ(shares()["modest"], 700);
  EXPECT_EQ(shares()["large"], 300);
  run("s.yaml --set workload.gpu_sharing=false");
  EXPECT_EQ(shares()["idle"], 1000);
}

TEST_F(RewriteLog, ReportsTheSavingAndTheChangeInWaiting) {
  write(four_quarters);
  run("s.yaml");
  EXPECT_EQ(number("/cure/gpu_hours_saved"), 3);
  EXPECT_EQ(number("/cure/gpus_saved/mean"), 3);
  EXPECT_EQ(number("/cure/before/wait/max"), 3 * 3600);
  EXPECT_EQ(number("/cure/wait_change/mean"), -1.5 * 3600);
  EXPECT_EQ(number("/cure/after/oversubscribed/compute/share"), 0);
  EXPECT_THAT(text, HasSubstr("4 jobs right-sized to measured use plus 0%"));
  EXPECT_THAT(read("r/report.html"), HasSubstr("Without and with the cure"));
  expect_replay("a");
}

TEST_F(RewriteLog, HistoryHasNoForesightAndCanOversubscribe) {
  // x and y are sized by `first` alone, and then both need more; they overlap for half an hour.
  write(
      "first,0,100,g,1,20,2\nat_its_end,100,900,g,1,0,0\nother,200,100,h,1,0,0\n"
      "x,3600,3600,g,1,60,9\ny,5400,3600,g,1,50,2\nlast,9001,10,g,1,1,1\n");
  run("s.yaml --set workload.right_size.to=history");
  EXPECT_EQ(shares(), (Shares{{"first", 1000},
                              {"at_its_end", 1000},
                              {"other", 1000},
                              {"x", 200},
                              {"y", 200},
                              {"last", 900}}));
  EXPECT_EQ(number("/cure/undersized_jobs"), 2);
  for (const std::string kind : {"compute", "memory"}) {
    const nlohmann::json& excess = at("/cure/after/oversubscribed/" + kind);
    EXPECT_EQ(excess["device_hours"], 0.5);
    EXPECT_EQ(excess["episodes"], 1);
    EXPECT_EQ(excess["jobs"], 2);
    EXPECT_DOUBLE_EQ(excess["share"].get<double>(), 1800.0 / (1100 + 5400 + 10));
    EXPECT_EQ(number("/cure/before/oversubscribed/" + kind + "/episodes"), 0);
  }
  run("s.yaml --set workload.right_size.to=history --set workload.right_size.runs=1");
  EXPECT_EQ(shares()["last"], 500);
}

TEST_F(RewriteLog, AJobOfSeveralNodesStillFits) {
  folder.write("jobs.csv", "job,submit,duration,cpu,gpu,gpu_util\nwide,0,3600,16,4,40\n");
  folder.write("s.yaml",
               "workload: {trace: jobs.csv, right_size: {margin: 0}}\n"
               "cluster: {pools: [{count: 2, cpu: 8, gpus: 2}]}\n");
  run("s.yaml");
  EXPECT_EQ(number("/jobs/finished"), 1);
  EXPECT_DOUBLE_EQ(number("/cure/gpu_hours_saved"), 3.6);
  EXPECT_EQ(number("/cure/undersized_jobs"), 0);
  EXPECT_TRUE(at("/cure/after/oversubscribed/memory/share").is_null());
  EXPECT_THAT(warnings, HasSubstr("the size of a GPU's memory is not known"));
}

TEST_F(RewriteLog, WorksAfterOtherTransformsInAList) {
  write(four_quarters);
  folder.write(
      "list.yaml",
      "workload:\n- {name: kept, trace: jobs.csv, limit: 1}\n"
      "- {name: cut, trace: jobs.csv, limit: 2, load: {copies: 2}, right_size: {margin: 0}}\n"
      "cluster: {pooled: true, pools: [{count: 2, gpus: 1, gpu_memory: 10GiB}]}\n");
  run("list.yaml");
  EXPECT_EQ(number("/workloads/cut/cure/right_size/changed"), 4);
  EXPECT_EQ(number("/cure/gpu_hours_saved"), 3);
  EXPECT_EQ(number("/cure/before/gpu_hours"), 5);
  EXPECT_TRUE(at("/cure/after/oversubscribed/compute/share").is_null());
}

TEST_F(RewriteLog, ASweepSharesNoTraceThatLacksUsageOrAssumesAnotherGpu) {
  folder.write("pai/pai_job_table.csv", "a,id,ann,Terminated,100,3700\n");
  folder.write("pai/pai_task_table.csv", "a,worker,1,Terminated,100,3700,100,1,100,T4\n");
  folder.write("pai/pai_sensor_table.csv", "a,worker,w,id,m,g,1,10,1,1,4,4,,,,\n");
  folder.write("s.yaml",
               "workload: {trace: pai, right_size: {margin: 0}}\n"
               "cluster: {pools: [{name: gpu, count: 1, gpus: 1}]}\n"
               "sweep:\n  workload.right_size.to: [off, measured]\n"
               "  cluster.pools.gpu.gpu_memory: [8GiB, 16GiB]\n");
  ASSERT_EQ(berth("sweep s.yaml --out w --no-report --jobs 1").status, 0);
  EXPECT_THAT(column("w/runs.csv", "gpu_hours_served"),
              ::testing::ElementsAre("1", "1", "0.5", "0.25"));
}

TEST_F(RewriteLog, APlanNeedsFewerGpus) {
  write(four_quarters, "plan: {vary: [gpu], targets: {wait.max: 0s}}\n");
  const auto nodes = [&](const std::string& more) {
    const Outcome outcome = berth("plan s.yaml --json --no-report --out p " + more);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out)["pools"]["gpu"]["count"];
  };
  EXPECT_EQ(nodes("--set workload.right_size.to=off"), 4);
  EXPECT_EQ(nodes(""), 1);
  EXPECT_EQ(nodes("--set plan.targets.cure.before.wait.max=1h"), 2);
}

TEST_F(RewriteLog, RefusesATraceThatCannotBeCured) {
  write(four_quarters);
  expect_refusal("run s.yaml --set 'workload.right_size={to: history, by: user}'",
                 "right_size.by: found 'user', but no job of the trace has one");
  expect_refusal("run s.yaml --set workload.inflate=130", "found it beside a cure");
  write("a,0,10,g,1,,\n");
  expect_refusal("run s.yaml",
                 "right_size: found no GPU usage, expected values in a column gpu_util");
}

TEST_F(RewriteLog, TheBundledExampleSavesGpus) {
  run("right-size --no-report --set workload.synthetic.scale=0.001");
  EXPECT_GT(number("/cure/gpu_hours_saved"), 0);
  EXPECT_LT(number("/cure/after/gpu_hours"), number("/cure/before/gpu_hours"));
  EXPECT_GT(number("/cure/right_size/unchanged/no_history"), 0);
}

}  // namespace
}  // namespace berth::testing
