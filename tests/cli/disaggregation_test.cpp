#include "tests/cli/what_if_program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Disaggregation : public WhatIf {
 protected:
  Disaggregation() {
    // App a has 150 s of HN, and 900 core-seconds of CN.
    folder.write("t.csv", dlrm_header +
                              "h1,HN,a,2,1,25,10,1,-1,0,0,100\n"
                              "h2,HN,a,2,1,25,10,1,-1,50,50,100\n"
                              "c1,CN,a,6,0,50,3,3,-1,0,0,100\n"
                              "c2,CN,a,6,0,50,3,3,-1,0,0,50\n"
                              "lone,CN,b,10,0,1,20,9,-1,0,0,100\n");
    folder.write("s.yaml", R"(
workload: {trace: t.csv, disaggregation: off}
cluster:
  pools:
    - {name: cn, count: 2, cpu: 15, rnics: 2, accepts: [CN]}
    - {name: hn, count: 2, cpu: 9, gpus: 2, rnics: 1, accepts: [HN]}
scheduler: {placement: first-fit}
)");
  }
};

TEST_F(Disaggregation, MergingKeepsEachAppsSumsOverTime) {
  run("s.yaml");
  EXPECT_THAT(read("r/placements.csv"),
              HasSubstr("\nh2,1,a,HN,hn-1,50,100,1,8000,13312,4096,1000,"));
  EXPECT_EQ(number("/merging/merged"), 2);
  EXPECT_EQ(number("/merging/kept_apart/no_gpu_instance"), 1);
  EXPECT_EQ(number("/workload/audit/left_out/merged_into_gpu_instances"), 2);
  // 24 cores and then 20 have become 18 and then 26.
  EXPECT_DOUBLE_EQ(number("/merging/demand/cpu/mean_before"), 22);
  EXPECT_DOUBLE_EQ(number("/merging/demand/cpu/mean_after"), 22);
  EXPECT_DOUBLE_EQ(number("/merging/demand/cpu/peak_before"), 24);
  EXPECT_DOUBLE_EQ(number("/merging/demand/cpu/peak_after"), 26);
  EXPECT_DOUBLE_EQ(number("/merging/demand/cpu/mean_gap"), 6);
  EXPECT_DOUBLE_EQ(number("/merging/demand/gpu/mean_gap"), 0);
  EXPECT_DOUBLE_EQ(number("/merging/demand/rdma/mean_gap"), 75);
  EXPECT_THAT(read("r/report.html"), HasSubstr("Demand before and after merging"));
  expect_replay("h2");
}

TEST_F(Disaggregation, WhatPassesTheLimitStaysApartOrGetsGpus) {
  // There is room for 4 cores x 150 s, which c1 fills.
  run("s.yaml --set workload.disaggregation.max_cpu=6");
  EXPECT_EQ(number("/merging/kept_apart/over_the_limit"), 1);
  EXPECT_THAT(read("r/placements.csv"), HasSubstr("\nh1,1,a,HN,hn-0,0,100,1,6000,"));
  EXPECT_THAT(read("r/placements.csv"), HasSubstr("\nc2,1,a,CN,"));

  // c1 brings room for 6 cores x 100 s more, so all are three quarters full.
  run("s.yaml --set workload.disaggregation.max_cpu=6 --set workload.disaggregation.add_gpus=on");
  EXPECT_EQ(number("/merging/converted"), 1);
  EXPECT_THAT(read("r/placements.csv"), HasSubstr("\nh1,1,a,HN,hn-0,0,100,1,5000,"));
  EXPECT_THAT(read("r/placements.csv"), HasSubstr("\nc1,1,a,HN,hn-1,0,100,1,4500,"));
  EXPECT_DOUBLE_EQ(number("/merging/demand/cpu/mean_after"), 22);
  EXPECT_DOUBLE_EQ(number("/merging/demand/gpu/mean_after"), 2.5);
}

TEST_F(Disaggregation, StrandedCoresAreThoseThatNoShapeFits) {
  // cn-0 has 5 cores left of use to none; hn-0 has 1, and so has hn-1 for half the time.
  const std::string whole_run = "s.yaml --set period.to=100s";
  run(whole_run);
  EXPECT_DOUBLE_EQ(number("/stranded_cpu/by_cause/cpu"), 6.5);
  EXPECT_DOUBLE_EQ(number("/stranded_cpu/peak"), 7);

  // Apart, cn-0 has 3 left for half the time and cn-1 has 5; hn-0 has 5 once its GPUs are taken.
  run(whole_run + " --set workload.disaggregation=on");
  EXPECT_FALSE(has("merging"));
  EXPECT_DOUBLE_EQ(number("/stranded_cpu/by_cause/cpu"), 6.5);
  EXPECT_DOUBLE_EQ(number("/stranded_cpu/by_cause/gpu"), 2.5);

  run("s.yaml --set workload.disaggregation=null");
  EXPECT_FALSE(has("stranded_cpu"));
  run(whole_run + " --set workload.disaggregation=null --set measure=stranded_cpu");
  EXPECT_DOUBLE_EQ(number("/stranded_cpu/mean"), 9);
}

TEST_F(Disaggregation, ContradictionsAreRefused) {
  expect_refusal("run s.yaml --set workload.inflate=100", "found it off beside `inflate`");
  expect_refusal("run s.yaml --set workload.filter.roles=CN", "has nothing to merge");
}

TEST_F(Disaggregation, TheExampleSweepsBothCases) {
  const Outcome outcome = berth("sweep disaggregation --out w --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("\"metric\": \"stranded_cpu.mean\""));
  EXPECT_THAT(outcome.out, HasSubstr("\"metric\": \"stranded_gpus.mean\""));
  EXPECT_THAT(read("w/runs.csv"), HasSubstr("merging.demand.cpu.mean_gap"));
}

}  // namespace
}  // namespace berth::testing
