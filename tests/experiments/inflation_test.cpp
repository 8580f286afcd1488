#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "run/inputs.hpp"
#include "run/simulator.hpp"
#include "tests/support/files.hpp"
#include "workloads/datasets/datasets.hpp"

namespace berth {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

berth::Run run_of(const std::string& name, const std::vector<std::string>& overrides) {
  return Simulator(load_scenario(name, overrides)).finish();
}

class Inflation : public ::testing::Test {
 protected:
  // Twenty jobs of 0.6 GPUs, and ten GPUs.
  Inflation() {
    std::string rows = "job,submit,duration,cpu,gpus\n";
    for (int job = 0; job < 20; ++job) rows += fmt::format("j{},{},5,1,0.6\n", job, job);
    folder.write("trace.csv", rows);
    folder.write("s.yaml", R"(
workload: {trace: trace.csv, inflate: 132}
cluster: {pools: [{count: 5, cpu: 8, gpus: 2}]}
scheduler: {blocking: drop, placement: fgd}
)");
  }

  berth::Run run(const std::vector<std::string>& overrides = {}) const {
    return run_of((folder.path() / "s.yaml").string(), overrides);
  }

  static std::vector<std::string> names_in(const berth::Run& done) {
    std::vector<std::string> names(done.workload().jobs().size());
    std::ranges::transform(done.workload().jobs(), names.begin(), &Job::name);
    return names;
  }

  testing::ScratchFolder folder;
};

TEST_F(Inflation, CopiesFollowTheShuffledOriginals) {
  const std::vector<std::string> names = names_in(run());
  ASSERT_EQ(names.size(), 22);
  EXPECT_EQ(std::set(names.begin(), names.begin() + 20).size(), 20);
  EXPECT_THAT(names[21], ::testing::EndsWith("-tuned-1"));
  EXPECT_EQ(names, names_in(run({"scheduler.placement=spread"})));
  EXPECT_NE(names, names_in(run({"seed=2"})));
  EXPECT_EQ(names_in(run({"workload.inflate=50"})).size(), 8);
}

TEST_F(Inflation, EachOfferKeepsWhatWasMeasuredOfItsOriginal) {
  Scenario scenario = load_scenario((folder.path() / "s.yaml").string(), {});
  Trace trace = load_trace(scenario.workload);
  for (int job = 0; job < 10; ++job) trace.details.push_back({.attempts = job + 1});
  const berth::Run done =
      Simulator(std::move(scenario), std::make_shared<const Trace>(std::move(trace))).finish();
  const std::vector<std::string> names = names_in(done);
  std::vector<Detail> details = done.trace->details;
  details.resize(names.size());
  for (std::size_t offer = 0; offer < names.size(); ++offer) {
    const int original = std::stoi(names[offer].substr(1));
    EXPECT_EQ(details[offer].attempts, original < 10 ? original + 1 : 0) << names[offer];
  }
}

TEST_F(Inflation, CurvesAreThoseWorkedOutByHand) {
  const berth::Run done = run();
  const InflationCurve curve = done.inflation.value_or(InflationCurve{});
  EXPECT_EQ(done.result.end, 0);
  EXPECT_EQ(done.figures.all.in_state[JobState::dropped], 12);
  EXPECT_EQ(curve.first_failure, 66);
  ASSERT_EQ(curve.by_load.size(), 133);
  // Five GPUs have 0.4 left, which no job can use, and five are untouched.
  for (const int load : {29, 30, 31, 33}) {
    EXPECT_EQ(curve.by_load[load].allocated, 30);
    EXPECT_EQ(curve.by_load[load].fragmented, 20);
    EXPECT_EQ(curve.by_load[load].fragmentation_ratio, 28.57);
  }
  EXPECT_EQ(curve.by_load[130].allocated, 60);
  EXPECT_EQ(curve.by_load[130].fragmentation_ratio, 100);
}

TEST_F(Inflation, WhatCannotBeInflatedIsRefused) {
  folder.write("twice.csv", "seed,index,value\n1,0,5\n1,0,6\n");
  folder.write("cpu.csv", "job,submit,duration,cpu\na,0,1,1\n");
  for (const auto& [setting, message] :
       {std::pair("cluster.pools.0.gpus=0", "workload.inflate: found a fleet without GPUs"),
        {"workload.trace=cpu.csv", "found no job that asks for a GPU"},
        {"workload.inflate=1", "leaves no job to offer"},
        {"workload.inflate.stream=atc23",
         "found 0 numbers for the seed 1, expected 607; its seeds run from 42 to 51"},
        {"workload.inflate.stream=twice.csv", "twice.csv:3: column 'index'"}}) {
    EXPECT_THAT([&] { run({setting}); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

// The paper's own run of FGD on its default workload, with seed 42.
TEST(PublishedRun, EndsAsThePapersDoes) {
  if (!locate_dataset(*find_dataset("openb-v2023"))) GTEST_SKIP() << "needs BERTH_DATA";
  const berth::Run done = run_of("atc23", {});
  EXPECT_EQ(done.figures.all.total, 10'866);
  EXPECT_EQ(done.figures.all.in_state[JobState::dropped], 2532);
  EXPECT_EQ(done.result.timeline.back().allocated.gpu, 5'919'410);
  EXPECT_EQ(done.inflation.value_or(InflationCurve{}).by_load.at(100).allocated, 95.14);
}

}  // namespace
}  // namespace berth
