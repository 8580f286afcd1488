#include <fmt/core.h>

#include "tests/cli/sweep_program.hpp"

namespace berth::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using Shards = SweepProgram;

TEST_F(Shards, InFoldersOfTheirOwnAreMerged) {
  EXPECT_THAT(sweep("--shard 1/3 --out one"), HasSubstr("shard 1/3 has 4 of 12 runs: 4 done now"));
  EXPECT_FALSE(fs::exists(folder.path() / "one/runs.csv"));
  sweep("--shard 3/3 --out three");

  const Outcome early = berth("sweep in/s.yaml --out r --merge one three");
  EXPECT_EQ(early.status, 2);
  EXPECT_THAT(early.err,
              HasSubstr("found 8 of 12 runs; the rest belong to shard 2/3\n"
                        "  missing: workload.trace=a.csv scheduler.queue=fifo seed=2\n"));
  EXPECT_THAT(berth("sweep in/s.yaml --out r --merge two").err, HasSubstr("no sweep in 'two'"));

  sweep("--shard 2/3 --out two");
  sweep("--out r --merge one two three");
  expect_plain_results("r");
  EXPECT_THAT(sweep("--out r"), HasSubstr("0 done now, 12 reused"));
}

TEST_F(Shards, AMergeTakesNoRunOfAnEarlierTrace) {
  sweep("--shard 1/2 --out r");
  folder.write("in/b.csv", read("in/a.csv"));
  sweep("--shard 2/2 --out r");
  EXPECT_THAT(berth("sweep in/s.yaml --out r --merge").err,
              HasSubstr("found 9 of 12 runs; the rest belong to shard 1/2\n"));
}

TEST_F(Shards, AFailedRunIsMergedWithItsError) {
  folder.write("in/b.csv", "nonsense\n");
  for (const char* arguments :
       {"--shard 1/2 --out one", "--shard 2/2 --out two", "--out r --merge one two", "--out plain"})
    EXPECT_EQ(berth(std::string("sweep in/s.yaml ") + arguments).status, 1);
  EXPECT_TRUE(results_in("r") == results_in("plain"));
}

TEST_F(Shards, OfASlurmArrayShareAFolderAndTheLastWritesTheResults) {
  const std::string array =
      "SLURM_ARRAY_TASK_MIN=4 SLURM_ARRAY_TASK_MAX=8 SLURM_ARRAY_TASK_STEP=2 "
      "SLURM_ARRAY_TASK_COUNT=3 ";
  EXPECT_THAT(sweep("--out r", array + "SLURM_ARRAY_TASK_ID=6"), HasSubstr("shard 2/3"));
  sweep("--out r", array +
                       "sh -c 'SLURM_ARRAY_TASK_ID=4 \"$0\" \"$@\" & SLURM_ARRAY_TASK_ID=8 \"$0\" "
                       "\"$@\" && wait $!'");
  expect_plain_results("r");
  sweep("--out r --merge", array + "SLURM_ARRAY_TASK_ID=4");

  const Outcome gaps =
      berth("sweep in/s.yaml", array + "SLURM_ARRAY_TASK_ID=4 SLURM_ARRAY_TASK_COUNT=2");
  EXPECT_EQ(gaps.status, 2);
  EXPECT_THAT(gaps.err, HasSubstr("not one even range"));
}

// What Slurm sets for one task of an array.
std::string array_task(int id, int first, int last, int count) {
  return fmt::format(
      "SLURM_ARRAY_TASK_ID={} SLURM_ARRAY_TASK_MIN={} SLURM_ARRAY_TASK_MAX={} "
      "SLURM_ARRAY_TASK_COUNT={} SLURM_ARRAY_TASK_STEP=1",
      id, first, last, count);
}

TEST_F(Shards, OfASlurmArrayAreRepeatedByTheirTasks) {
  sweep("--out r", array_task(0, 0, 5, 6));
  EXPECT_THAT(sweep("--out r", array_task(2, 0, 5, 6)), HasSubstr("of --array=1,3-5;"));
  EXPECT_THAT(berth("sweep in/s.yaml --out r --merge").err, HasSubstr("6/6 (--array=1,3-5)\n"));
  EXPECT_THAT(sweep("--out r", array_task(4, 4, 4, 1)),
              HasSubstr("shard 5/6 has 2 of 12 runs: 2 done now"));
  for (const int id : {1, 3, 5})
    EXPECT_THAT(sweep("--out r", array_task(id, 1, 5, 3)), HasSubstr(": 2 done now"));
  expect_plain_results("r");
}

TEST_F(Shards, ARetryWithoutAnEarlierArraySaysHow) {
  sweep("--out other --seed 1", array_task(1, 1, 6, 6));
  for (const std::string& task : {array_task(3, 3, 3, 1), array_task(3, 1, 5, 3)}) {
    for (const char* out : {"new", "other"}) {
      const Outcome outcome = berth(std::string("sweep in/s.yaml --out ") + out, task);
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(outcome.err, HasSubstr("add --shard $SLURM_ARRAY_TASK_ID/N"));
    }
  }
  EXPECT_FALSE(fs::exists(folder.path() / "new"));
}

TEST_F(Shards, ALargerSweepIsDividedAnew) {
  for (const int id : {1, 2, 3}) sweep("--out r --seed 1", array_task(id, 1, 3, 3));
  for (const int id : {1, 2}) sweep("--out r", array_task(id, 1, 2, 2));
  expect_plain_results("r");
}

TEST_F(Shards, AreNumberedFromOne) {
  for (const char* shard : {"0/2", "3/2", "2", "a/b", "1/0"}) {
    const Outcome outcome = berth(std::string("sweep in/s.yaml --shard ") + shard);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("expected K/N with K from 1 to N"));
  }
}

TEST_F(SweepProgram, UnderALauncherABuildWithoutMpiSaysSo) {
  fs::copy_file(BERTH_PROGRAM, folder.path() / "alone");
  const Outcome outcome =
      berth("sweep in/s.yaml", "OMPI_COMM_WORLD_SIZE=2 sh -c 'exec ./alone \"$@\"'");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              HasSubstr("started as 2 MPI ranks, but this berth was built without MPI"));
}

class Mpi : public SweepProgram {
 protected:
  void SetUp() override {
    if (std::string(BERTH_MPIRUN).empty()) GTEST_SKIP() << "MPI was not found";
  }

  // Open MPI would refuse root, and fewer cores than ranks. It never frees some of its memory.
  const std::string mpirun =
      "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
      "OMPI_MCA_rmaps_base_oversubscribe=1 "
      "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe ASAN_OPTIONS=detect_leaks=0 "
      "'" BERTH_MPIRUN "' ";
};

TEST_F(Mpi, TwoRanksGiveTheSameFolder) {
  sweep("--out r --seed 2");
  const std::string out = sweep("--out r", mpirun + "-n 2");
  EXPECT_THAT(out, HasSubstr("8 done now, 4 reused"));
  EXPECT_EQ(out.find("Results"), out.rfind("Results"));
  expect_plain_results("r");
  sweep("--out threads --jobs 2", mpirun + "-n 3");
  expect_plain_results("threads");
}

// Which also shows that the second rank gets work.
TEST_F(Mpi, RunsOfARankWithOtherInputsAreRefused) {
  const std::string arguments = "sweep in/s.yaml --out r --no-report --set sweep.seed.to=100";
  const Outcome outcome = berth(arguments + " --set workload.limit=1",
                                mpirun + "-n 1 '" BERTH_PROGRAM "' " + arguments + " : -n 1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the process that ran it has other inputs"));
}

TEST_F(Mpi, AMistakeIsReportedOnceAndEndsAllRanks) {
  const Outcome outcome = berth("sweep in/s.yaml --set scheduler.ties=x", mpirun + "-n 2");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("found 'x'"));
  EXPECT_EQ(outcome.err.find("found 'x'"), outcome.err.rfind("found 'x'"));
}

}  // namespace
}  // namespace berth::testing
