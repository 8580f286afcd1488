#include "tests/cli/what_if_program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Cost : public WhatIf {
 protected:
  Cost() {
    // For 10 hours half of one CN node, and for the first 5 a quarter of the HN node's GPUs.
    folder.write("t.csv", dlrm_header +
                              "c,CN,a,4,0,0,1,1,-1,0,0,36000\n"
                              "h,HN,a,8,1,0,1,1,-1,0,0,18000\n");
    folder.write("s.yaml", R"(
workload: {trace: t.csv}
cluster:
  pools:
    - {name: cn, count: 2, cpu: 8, accepts: [CN], price: 1, idle_power: 100W, peak_power: 300W}
    - {name: hn, count: 1, cpu: 8, gpus: 4, accepts: [HN], price: 10, idle_power: 1kW, peak_power: 3kW}
scheduler: {placement: first-fit}
)");
  }
};

TEST_F(Cost, FollowsPricesAndAllocation) {
  run("s.yaml");
  EXPECT_DOUBLE_EQ(number("/cost/total"), 120);
  EXPECT_DOUBLE_EQ(number("/cost/per_gpu_hour"), 24);
  EXPECT_DOUBLE_EQ(number("/cost/pools/cn"), 20);
  EXPECT_DOUBLE_EQ(number("/energy/idle_kwh"), 12);
  EXPECT_DOUBLE_EQ(number("/energy/pools/cn"), 3);
  EXPECT_DOUBLE_EQ(number("/energy/pools/hn"), 12.5);
  EXPECT_DOUBLE_EQ(number("/energy/mean_kw"), 1.55);
  EXPECT_DOUBLE_EQ(number("/energy/peak_kw"), 1.8);
  EXPECT_THAT(text, HasSubstr("Energy     15.5 kWh, of which 12 idle"));
  EXPECT_TRUE(files_in("r").contains("figures/power.svg"));
  expect_replay("h");

  // Pooled, each CN node has half the fleet's cores allocated, and later a sixth.
  run("s.yaml --set cluster.pooled=true");
  EXPECT_NEAR(number("/energy/pools/cn"), 2 + 2 * 0.2 * 10 / 3, 1e-9);
  EXPECT_DOUBLE_EQ(number("/energy/pools/hn"), 12.5);
}

TEST_F(Cost, AnAbsentNodeIsFreeAndAFailedOneDrawsNothing) {
  run("s.yaml --set 'cluster.changes=[{kind: add, at: 4h, nodes: cn-1},"
      " {kind: outage, at: 6h, for: 2h, pool: hn}, {kind: drain, at: 5h, nodes: cn-1},"
      " {kind: outage, at: 7h, for: 2h, pool: hn}]'");
  EXPECT_DOUBLE_EQ(number("/cost/total"), 116);
  EXPECT_DOUBLE_EQ(number("/energy/pools/cn"), 2.6);
  EXPECT_DOUBLE_EQ(number("/energy/pools/hn"), 9.5);
}

TEST_F(Cost, ANodeListHasPowersToo) {
  run("s.yaml");
  folder.write("stored.csv", read("r/nodes.csv"));
  run("s.yaml --set cluster.nodes=stored.csv");
  EXPECT_DOUBLE_EQ(number("/energy/kwh"), 15.5);

  folder.write("w.csv", "node,cpu,gpus,idle_power_w,peak_power_w\none,16,4,500 W,2500\n");
  run("s.yaml --set cluster.nodes=w.csv");
  EXPECT_DOUBLE_EQ(number("/energy/kwh"), 7.5);

  const std::string header = "node,cpu,gpus,idle_power,peak_power\n";
  folder.write("n.csv", header + "one,16,4,500 W,2.5kW\n");
  run("s.yaml --set cluster.nodes=n.csv");
  EXPECT_DOUBLE_EQ(number("/energy/kwh"), 7.5);
  EXPECT_FALSE(has("cost"));
  for (const auto& [row, message] : {std::pair("500,2kW", "a power with its unit"),
                                     {"500W,", "a peak power beside it"},
                                     {"3kW,2kW", "at least the idle power"}}) {
    folder.write("n.csv", header + "one,16,4," + row + '\n');
    expect_refusal("run s.yaml --set cluster.nodes=n.csv", message);
  }
}

TEST_F(Cost, ContradictionsAreRefusedAndGapsAreNamed) {
  expect_refusal("run s.yaml --set cluster.pools.cn.peak_power=50W",
                 "at least the idle power, 100W");
  expect_refusal("run s.yaml --set cluster.pools.cn.peak_power=300", "a power with a unit");
  expect_refusal("run s.yaml --set cluster.pools.cn.peak_power=null",
                 "cluster.pools.cn.peak_power: missing beside idle_power");
  run("s.yaml --set cluster.pools.cn.peak_power=null --set cluster.pools.cn.idle_power=null");
  EXPECT_FALSE(has("energy"));
  EXPECT_THAT(warnings, HasSubstr("no idle_power and peak_power: 'cn'"));
}

TEST_F(Cost, TheExampleCostsItsHourlyPriceTimesItsLength) {
  run("cost --no-report");
  EXPECT_NEAR(number("/cost/total"), number("/cluster/cost_per_hour") * number("/makespan") / 3600,
              1e-3);
  EXPECT_GT(number("/energy/kwh"), number("/energy/idle_kwh"));
}

}  // namespace
}  // namespace berth::testing
