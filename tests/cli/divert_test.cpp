// The cure that follows mined rules.
#include <fmt/core.h>

#include "tests/cli/what_if_program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Divert : public WhatIf {
 protected:
  // 200 jobs of 150 s, 100 s apart. Notebooks are idle, but later every fifth of them is busy, and
  // then some training jobs are idle too. Job 1 is idle, which is known only after the split.
  void SetUp() override {
    std::string trace = "job,submit,duration,gpus,cpu,app,gpu_util\n";
    for (int job = 0; job < 200; ++job) {
      const bool is_notebook = job % 4 == 0;
      const bool is_later = job >= 100;
      const bool is_idle =
          is_notebook ? !is_later || job % 20 != 0 : job == 1 || (is_later && job % 10 == 1);
      trace +=
          fmt::format("j{},{},{},1,{},{},{}\n", job, job * 100, job == 1 ? 10'000 : 150,
                      job == 104 ? 32 : 4, is_notebook ? "notebook" : "train", is_idle ? 0 : 60);
    }
    folder.write("t.csv", trace);
    folder.write("s.yaml", R"(
workload: {trace: t.csv, divert: {pool: cheap}}
cluster:
  pools:
    - {name: dear, count: 4, cpu: 64, gpus: 1, price: 10}
    - {name: cheap, count: 2, cpu: 8, gpus: 1, price: 1}
)");
  }

  std::string placement_of(const std::string& job) const {
    const std::string all = read("r/placements.csv");
    const std::size_t row = all.find('\n' + job + ',');
    return row == std::string::npos ? "" : all.substr(row, all.find('\n', row + 1) - row);
  }
};

TEST_F(Divert, LearnsFromTheEarlierPartAndIsScoredOnTheLater) {
  run("s.yaml");
  EXPECT_EQ(number("/cure/divert/split"), 10'000);
  EXPECT_EQ(at("/cure/divert/mined_jobs"), 98);  // j1 and j99 had not ended
  EXPECT_EQ(at("/cure/divert/rule_count"), 1);
  EXPECT_EQ(at("/cure/divert/rules/0/antecedent"), "App = notebook");
  EXPECT_EQ(number("/cure/divert/rules/0/confidence"), 1);
  EXPECT_EQ(number("/cure/divert/precision"), 20.0 / 25);
  EXPECT_EQ(number("/cure/divert/recall"), 20.0 / 30);
  EXPECT_EQ(number("/cure/divert/base_rate"), 30.0 / 100);
  EXPECT_THAT(text, HasSubstr("precision 80%, recall 66.7%, base rate 30%"));

  EXPECT_EQ(at("/jobs/total"), 102);
  EXPECT_EQ(at("/cure/divert/changed"), 24);
  EXPECT_EQ(at("/cure/divert/unchanged/does_not_fit_the_pool"), 1);
  for (const char* job : {"j100", "j108"}) EXPECT_THAT(placement_of(job), HasSubstr("cheap"));
  for (const char* job : {"j101", "j102", "j104"})
    EXPECT_THAT(placement_of(job), HasSubstr("dear"));
  expect_replay("j108");
}

TEST_F(Divert, ShrinksSharesAndLeavesTheEarlierPartAlone) {
  run("s.yaml --set 'workload.divert={share: 0.25, replay: all, split_at: 10000s}'");
  EXPECT_EQ(at("/cure/divert/changed"), 25);
  EXPECT_EQ(at("/cure/divert/unchanged/before_the_split"), 100);
  EXPECT_DOUBLE_EQ(number("/cure/gpu_hours_saved"), 25 * 0.75 * 150 / 3600);
  EXPECT_EQ(at("/cure/undersized_jobs"), 5);
}

TEST_F(Divert, APlanBuysTheCheapPoolOnlyForDivertedJobs) {
  const Outcome plan =
      berth("plan s.yaml --json --set 'plan={vary: [dear, cheap], targets: {wait.max: 0s}}'");
  ASSERT_EQ(plan.status, 0) << plan.err;
  const nlohmann::json pools = nlohmann::json::parse(plan.out)["pools"];
  EXPECT_EQ(pools["cheap"]["count"], 1);
  EXPECT_EQ(pools["dear"]["count"], 2);
}

TEST_F(Divert, ASweepSeesThatThePoolHasChanged) {
  const Outcome sweep =
      berth("sweep s.yaml --out w --no-report --set 'sweep={cluster.pools.cheap.cpu: [2, 8]}'");
  ASSERT_EQ(sweep.status, 0) << sweep.err;
  EXPECT_THAT(column("w/runs.csv", "cure.divert.changed"), ::testing::ElementsAre("0", "24"));
}

TEST_F(Divert, RefusesForesightAndWhatCannotBeDone) {
  const std::string set = "s.yaml --set workload.divert.";
  expect_refusal("run " + set + "with=Runtime",
                 "'Runtime', expected one that is known at submission");
  expect_refusal("run " + set + "pool=cheep", "did you mean 'cheap'");
  expect_refusal("run " + set + "split_at=1s", "found 0 jobs that end by the split");
  expect_refusal("run s.yaml --set cluster.pooled=true", "pooled fleet");
  run(set + "without=App");
  EXPECT_THAT(warnings, HasSubstr("no rule leads"));
  EXPECT_TRUE(at("/cure/divert/precision").is_null());
}

}  // namespace
}  // namespace berth::testing
