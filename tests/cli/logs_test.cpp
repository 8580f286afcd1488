// Logs of Slurm and PBS, from their text to the figures that follow from what their jobs asked for.
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/summary_program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Logs : public SummaryProgram {
 protected:
  void fleet(int nodes, int gpus = 8) const {
    folder.write("s.yaml",
                 fmt::format("workload: {{trace: jobs.txt}}\ncluster:\n  pools:\n    - "
                             "{{name: g, count: {}, cpu: 64, memory: 512GiB, gpus: {}}}\n",
                             nodes, gpus));
  }

  // Each row follows its job's number. "@HH" stands for that hour of a day.
  void sacct(const std::string& columns, const std::vector<std::string>& rows) const {
    std::string log = "JobID|" + columns + '\n';
    for (int id = 0; const std::string& row : rows)
      log += row.starts_with('|') ? fmt::format("{}{}\n", ++id, row) : row + '\n';
    for (std::size_t mark = log.find('@'); mark != std::string::npos; mark = log.find('@'))
      log.replace(mark, 3, fmt::format("2025-03-03T{}:00:00", log.substr(mark + 1, 2)));
    folder.write("jobs.txt", log);
  }

  // Jobs of an hour that were all submitted at once.
  void sacct_of(std::size_t jobs, const std::string& allocated,
                const std::string& asked = "") const {
    sacct("Submit|Elapsed|AllocTRES|ReqTRES",
          std::vector(jobs, fmt::format("|@08|01:00:00|{}|{}", allocated, asked)));
  }

  // Of a job that was queued at hour 0.
  static std::string pbs(const std::string& type_and_job, int eligible, int start, int end,
                         const std::string& pairs) {
    const auto time = [](int hour) { return 1'740'960'000 + 3600 * hour; };
    return fmt::format("03/03/2025 {:02}:00:00;{};qtime={} etime={} start={} end={} {}\n", end,
                       type_and_job, time(0), time(eligible), time(start), time(end), pairs);
  }

  std::size_t nodes_used() const {
    const std::vector<std::string> nodes = column("r/placements.csv", "node");
    return std::set(nodes.begin(), nodes.end()).size();
  }

  double nodes_for_no_wait() {
    const Outcome outcome = berth("plan s.yaml --json --set plan.targets.wait.max=0s");
    warnings = outcome.err;
    summary = nlohmann::json::parse(outcome.out);
    return number("/pools/g/count");
  }
};

TEST_F(Logs, ChainedJobsNeverQueued) {
  fleet(1);
  sacct("Submit|Eligible|Start|End|AllocTRES",
        {"|@08|@08|@08|@10|cpu=8,gres/gpu=8,node=1", "|@08|@10|@10|@12|cpu=8,gres/gpu=8,node=1",
         "|@08|@12|@12|@14|cpu=8,gres/gpu=8,node=1"});
  summarize("analyze jobs.txt");
  EXPECT_EQ(number("/wait/max"), 0);
  EXPECT_EQ(number("/peak_demand/gpu"), 8);
  std::filesystem::remove_all(folder.path() / "r");
  summarize("run s.yaml");
  EXPECT_EQ(number("/wait/max"), 0);
  EXPECT_EQ(nodes_for_no_wait(), 1);

  const std::string select = "Resource_List.select=1:ncpus=8:ngpus=8";
  folder.write("jobs.txt", pbs("E;1", 0, 0, 1, select) + pbs("E;2", 1, 1, 2, select));
  EXPECT_EQ(nodes_for_no_wait(), 1);
}

TEST_F(Logs, ACountOfNodesHolds) {
  fleet(4);
  sacct_of(1, "cpu=8,gres/gpu=4,mem=32G,node=4");
  summarize("run s.yaml");
  EXPECT_EQ(nodes_used(), 4);
  summarize("run s.yaml --set cluster.pools.g.count=1");
  EXPECT_EQ(number("/jobs/unschedulable"), 1);
  sacct_of(1, "cpu=24,gres/gpu=3,mem=292.97G,node=3");
  summarize("run s.yaml");
  EXPECT_EQ(nodes_used(), 3);
  for (const char* pairs : {"Resource_List.place=scatter Resource_List.select=4:ncpus=2:ngpus=1",
                            "Resource_List.nodes=4#excl"}) {
    folder.write("jobs.txt", pbs("E;1", 0, 0, 1, pairs));
    summarize("run s.yaml");
    EXPECT_EQ(nodes_used(), 4) << pairs;
  }

  fleet(2, 0);
  sacct_of(3, "cpu=40,mem=40G,node=1");
  summarize("run s.yaml");
  EXPECT_EQ(number("/wait/max"), 3600);
}

TEST_F(Logs, ExclusiveJobsTakeTurns) {
  fleet(2);
  std::string log;
  for (int job = 0; job < 4; ++job) {
    log += pbs(fmt::format("E;{}", job), 0, job, job + 1,
               "Resource_List.place=scatter:excl Resource_List.select=2:ncpus=1:ngpus=1");
  }
  folder.write("jobs.txt", log);
  summarize("run s.yaml");
  EXPECT_EQ(number("/wait/mean"), 5400);
}

TEST_F(Logs, ComponentsStartTogether) {
  fleet(2);
  sacct("Submit|Start|End|AllocTRES",
        {"1|@08|@08|@13|cpu=64,gres/gpu=8,node=1", "2+0|@09|@13|@14|cpu=64,gres/gpu=8,node=1",
         "2+1|@09|@13|@14|cpu=64,gres/gpu=8,node=1"});
  summarize("run s.yaml");
  EXPECT_EQ(number("/wait/max"), 14'400);
  EXPECT_EQ(number("/makespan"), 21'600);
}

TEST_F(Logs, ARequestedTypeOfGpuHolds) {
  folder.write("s.yaml",
               "workload: {trace: jobs.txt}\ncluster:\n  pools:\n"
               "    - {name: old, count: 1, gpus: 8, gpu_model: V100}\n"
               "    - {name: new, count: 1, gpus: 8, gpu_model: H100}\n");
  sacct_of(2, "cpu=8,gres/gpu:h100=8,gres/gpu=8,node=1", "cpu=8,gres/gpu:h100=8,gres/gpu=8,node=1");
  summarize("run s.yaml");
  EXPECT_EQ(number("/wait/max"), 3600);

  fleet(2);
  summarize("run s.yaml");
  EXPECT_EQ(number("/wait/max"), 0);
  EXPECT_THAT(warnings, HasSubstr("any GPU will do for the jobs that ask for 'h100'"));
}

TEST_F(Logs, MemoryThatWasNotAllocatedIsNotHeld) {
  fleet(1);
  sacct_of(8, "cpu=8,gres/gpu=1,node=1", "cpu=8,gres/gpu=1,mem=500G,node=1");
  EXPECT_EQ(nodes_for_no_wait(), 1);
}

TEST_F(Logs, SlicesAndShardsAreSharesOfAGpu) {
  fleet(1, 1);
  const std::string slice = "cpu=2,gres/gpu:a100_1g.10gb=1,gres/gpu=1,node=1";
  sacct_of(7, slice, slice);
  summarize("run s.yaml");
  EXPECT_EQ(number("/wait/max"), 0);
  EXPECT_NEAR(number("/gpu_hours_served"), 0.994, 1e-6);

  sacct("Submit|Elapsed|AllocTRES",
        {"|@08|01:00:00|cpu=2,gres/shard=2,node=1", "|@08|01:00:00|cpu=2,gres/mps=50,node=1"});
  summarize("run s.yaml --set workload.shards_per_gpu=8");
  EXPECT_EQ(number("/gpu_hours_served"), 0.75);
  summarize("run s.yaml --set cluster.pools.g.gpus=0");
  EXPECT_EQ(number("/jobs/unschedulable"), 2);
}

TEST_F(Logs, JobsThatHadNotEndedAreDemand) {
  fleet(2);
  sacct("State|Submit|Start|End|Elapsed|AllocTRES|ReqTRES",
        {"|COMPLETED|@08|@08|@09|01:00:00|cpu=8,gres/gpu=8,node=1|",
         "|RUNNING|@08|@08|Unknown|2-00:00:00|cpu=8,gres/gpu=8,node=1|",
         "3_[1-3]|PENDING|@08|Unknown|Unknown|00:00:00||cpu=8,gres/gpu=8,node=1"});
  summarize("run s.yaml");
  EXPECT_EQ(number("/gpu_hours_served"), 8 * (1 + 48 + 3));
  EXPECT_EQ(number("/workload/estimated_run_times"), 3);
  EXPECT_THAT(text, HasSubstr("Run time is estimated for 3 jobs still pending"));
  EXPECT_EQ(nodes_for_no_wait(), 5);
  EXPECT_THAT(warnings, HasSubstr("3 rows, the first here (still_pending)"));
}

TEST_F(Logs, RequeuedAndSuspendedJobsCountForWhatTheyRan) {
  fleet(2);
  const std::string select = "account=\"optics\" Resource_List.select=1:ncpus=4:ngpus=4";
  folder.write("jobs.txt", pbs("R;1", 0, 0, 5, select) + pbs("E;1", 0, 5, 6, select) +
                               pbs("E;2", 0, 0, 6, select + " resources_used.walltime=01:00:00"));
  summarize("run s.yaml --set workload.filter.teams=optics");
  EXPECT_EQ(number("/gpu_hours_served"), 24 + 4);
  std::filesystem::remove_all(folder.path() / "r");
  summarize("analyze jobs.txt");
  EXPECT_EQ(number("/wait/max"), 0);
}

TEST_F(Logs, StepsTellOfWaste) {
  sacct(
      "Submit|Elapsed|AllocTRES|TRESUsageInAve",
      {"1|@08|02:00:00|cpu=8,gres/gpu=1,node=1|", "1.batch|@08|02:00:00||gres/gpuutil=25,mem=4G"});
  summarize("waste jobs.txt");
  EXPECT_EQ(number("/util/mean"), 25);
  EXPECT_EQ(number("/requests/idle_gpu_hours"), 1.5);
}

TEST_F(Logs, ALogWithoutGpusIsQuestionedOnAFleetWithThem) {
  fleet(1);
  sacct_of(1, "cpu=8,node=1");
  EXPECT_THAT(berth("run s.yaml").err, HasSubstr("AccountingStorageTRES"));
  EXPECT_THAT(berth("run s.yaml --set cluster.pools.g.gpus=0").err,
              ::testing::Not(HasSubstr("AccountingStorageTRES")));
}

TEST_F(Logs, AScenarioNamesTheZoneOfTheDates) {
  fleet(1);
  folder.write("jobs.txt",
               "JobID|Submit|Start|End|Elapsed|AllocTRES\n"
               "1|2025-03-30T01:00:00|2025-03-30T01:30:00|2025-03-30T03:30:00|01:00:00|cpu=1\n"
               "2|2025-03-30T01:55:00|2025-03-30T03:05:00|2025-03-30T04:05:00|01:00:00|cpu=1\n");
  EXPECT_THAT(berth("analyze jobs.txt").err, HasSubstr("set workload.time_zone"));
  summarize("analyze s.yaml --set workload.time_zone=Europe/Berlin");
  EXPECT_EQ(number("/wait/mean"), 1200);
  folder.write("jobs.txt",
               read("jobs.txt") +
                   "3|2025-03-31T00:30:00|2025-03-31T00:30:00|2025-03-31T00:31:00|01:00|cpu=1\n");
  summarize(
      "analyze s.yaml --set workload.time_zone=Europe/Berlin --set "
      "workload.filter.submitted.from=2025-03-31");
  EXPECT_EQ(number("/jobs/total"), 1);
  EXPECT_EQ(number("/arrivals/by_hour/0"), 1);
  expect_refusal("run s.yaml --set workload.time_zone=Berlin", "such as Europe/Berlin");
}

}  // namespace
}  // namespace berth::testing
