// What --out replaces, in every command that writes a folder.
#include <gmock/gmock.h>

#include "tests/cli/program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Out : public Program {
 protected:
  Out() {
    folder.write("jobs.csv",
                 "job,submit,duration,gpu,gpu_util\na,0,10,1,5\nb,1,10,2,0\nc,2,5,2,90\n");
    folder.write("s.yaml", R"(
workload: {trace: jobs.csv}
cluster: {pools: [{name: n, count: 2, gpus: 2}]}
sweep: {seed: [1, 2]}
plan: {targets: {wait.max: 0s}}
)");
  }
};

TEST_F(Out, ReplacesOnlyAResultOfTheSameCommand) {
  const std::map<std::string, std::string> commands{
      {"run", "run s.yaml --no-report"},    {"sweep", "sweep s.yaml --no-report"},
      {"plan", "plan s.yaml --no-report"},  {"analyze", "analyze jobs.csv"},
      {"waste", "waste jobs.csv"},          {"rules", "rules jobs.csv --keyword idle"},
      {"synth", "synth dlrm --scale 0.001"}};
  for (const auto& [kind, first] : commands) {
    const std::string out = " --out " + kind;
    ASSERT_EQ(berth(first + out).status, 0) << first;
    const auto before = files_in(kind);
    for (const auto& [other, second] : commands) {
      if (other == kind) continue;
      const Outcome outcome = berth(second + out);
      EXPECT_EQ(outcome.status, 2) << second << out;
      EXPECT_THAT(outcome.err, HasSubstr("it holds a result of `berth " + kind + '`'));
    }
    EXPECT_TRUE(files_in(kind) == before) << kind;
    EXPECT_EQ(berth(first + out).status, 0) << first;
  }
}

TEST_F(Out, KeepsTheRunsOfAnUnfinishedSweep) {
  ASSERT_EQ(berth("sweep s.yaml --shard 1/2 --out r").status, 0);
  EXPECT_THAT(berth("run s.yaml --out r").err, HasSubstr("a result of `berth sweep`"));
  EXPECT_THAT(berth("sweep s.yaml --out r").out, HasSubstr("1 done now, 1 reused"));
}

TEST_F(Out, AResultKeepsItsKindUntilItsLastFileIsDeleted) {
  ASSERT_EQ(berth("run s.yaml --out r").status, 0);
  EXPECT_EQ(berth("analyze jobs.csv --out r", "rm r/jobs.csv &&").status, 2);
  EXPECT_EQ(berth("run s.yaml --out r").status, 0);
  EXPECT_EQ(berth("analyze jobs.csv --out r", "rm -r r/* &&").status, 0);
}

TEST_F(Out, ASyntheticFileReplacesOnlyAnother) {
  ASSERT_EQ(berth("run --no-report --out r" + small_demo).status, 0);
  const auto before = files_in("r");
  EXPECT_EQ(berth("synth dlrm --scale 0.001 --out r/jobs.csv").status, 2);
  EXPECT_TRUE(files_in("r") == before);
  for (const char* seed : {"1", "2"})
    EXPECT_EQ(berth(std::string("synth dlrm --scale 0.001 --out t.csv --seed ") + seed).status, 0);
}

}  // namespace
}  // namespace berth::testing
