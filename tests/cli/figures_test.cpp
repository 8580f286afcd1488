// No figure can be improved by harming jobs.
#include <string>

#include <fmt/core.h>

#include "tests/cli/summary_program.hpp"

namespace berth::testing {
namespace {

class FairFigures : public SummaryProgram {
 protected:
  // On nodes of 8 GPUs. `more` goes on from within `cluster`.
  void given(const std::string& trace, int nodes, const std::string& more = "") {
    folder.write("jobs.txt", trace);
    folder.write("s.yaml",
                 "workload: {trace: jobs.txt}\ncluster:\n  pools: [{name: g, cpu: 64, gpus: 8, "
                 "price: 8, count: " +
                     std::to_string(nodes) + "}]\n" + more);
  }

  // Takes what the command prints with --json for the summary.
  void ask(const std::string& command) {
    std::filesystem::remove_all(folder.path() / "j");
    const Outcome outcome = berth(command + " --json --no-report --out j");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    summary = nlohmann::json::parse(outcome.out);
    warnings = outcome.err;
  }

  static std::string exported(const std::string& submit, const std::string& end, int gpus) {
    static int id = 0;
    return std::to_string(++id) + "|COMPLETED|2025-" + submit + ":00:00|2025-" + submit +
           ":00:00|2025-" + end + ":00:00|cpu=8,node=1,gres/gpu=" + std::to_string(gpus) + '\n';
  }

  // Two nodes are full from 3 March on, but for an hour a day. One job has run since February.
  static std::string export_with_lead_in() {
    std::string log =
        "JobID|State|Submit|Start|End|AllocTRES\n" + exported("02-11T08", "03-03T09", 1);
    for (int day = 3; day < 8; ++day) {
      const std::string end = "03-0" + std::to_string(day + 1) + "T08";
      for (const char* hour : {"T08", "T09"})
        log += exported("03-0" + std::to_string(day) + hour, end, 8);
    }
    return log;
  }
};

constexpr const char* kEvictedForAWeek =
    "job,submit,duration,gpu,priority\nlow,0,3600,8,0\nhigh,1,604800,8,1\n";
constexpr const char* kPreempts = "scheduler: {queue: priority, preemption: true}\n";
constexpr const char* kThreeInARow = "job,submit,duration,gpu\na,0,100,8\nb,10,100,8\nc,20,100,8\n";

TEST_F(FairFigures, AJobThatIsEvictedForAWeekHasWaitedAWeek) {
  given(kEvictedForAWeek, 1, kPreempts);
  summarize("run s.yaml");
  EXPECT_EQ(number("/wait/max"), 604800);
  EXPECT_THAT(column("r/jobs.csv", "wait"), ::testing::ElementsAre("604800", "0"));
  ask("plan s.yaml --set plan.targets.wait.max=0s");
  EXPECT_EQ(number("/pools/g/count"), 2);
  EXPECT_EQ(number("/gap"), 0);
  ask("plan s.yaml --set plan.targets.wait.max=1w");
  EXPECT_EQ(number("/pools/g/count"), 1);
}

TEST_F(FairFigures, APreexistingJobThatIsEvictedWaitsToo) {
  given("job,submit,duration,gpu,priority,preexisting\nold,,100,8,0,1\nnew,5,60,8,1,0\n", 1,
        kPreempts);
  ask("run s.yaml");
  EXPECT_EQ(number("/wait/max"), 60);
}

TEST_F(FairFigures, LostWorkAndRestartsAreHeldAndNotServed) {
  given("job,submit,duration,gpu\na,0,7200,8\n", 1,
        "  changes: [{kind: outage, at: 90min, for: 1h, pool: g}]\n"
        "scheduler: {kind: srtf, checkpoint: 1h, restart_cost: 15min}\n");
  ask("run s.yaml");
  EXPECT_EQ(number("/gpu_hours_served"), 16);
  EXPECT_EQ(number("/gpu_hours_held"), 16 + 4 + 2);
  EXPECT_EQ(number("/wait/max"), 3600);
}

TEST_F(FairFigures, AFleetOnWhichNoPreexistingJobQueuesRanksFirst) {
  given("job,submit,deletion,gpu\na,,100,8\nb,,100,8\n", 1,
        "sweep: {cluster.pools.g.gpus: [0, 8, 16]}\n");
  ask("sweep s.yaml");
  EXPECT_EQ(number("/rankings/0/rows/0/rank"), 1);
  EXPECT_EQ(number("/rankings/0/rows/0/never_started"), 0);
}

TEST_F(FairFigures, APlanGivesUpOnAJobThatCannotOutlastFailures) {
  given("job,submit,duration,gpu\na,0,8640000,8\n", 1,
        "  failures: [{of: node, mtbf: 1d, repair: 1h}]\n");
  const Outcome outcome = berth("plan s.yaml --set plan.targets.wait.max=0s --no-report");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("more nodes cannot help"));
}

TEST_F(FairFigures, ANodeThatIsYetToBeAddedIsNotIdle) {
  given("job,submit,duration,gpu\na,0,14400,8\n", 4,
        "  changes: [{kind: add, at: 3h, pool: g, count: 3}]\n");
  ask("run s.yaml");
  EXPECT_NEAR(number("/allocation/gpu/mean"), 4.0 / (3 + 4), 1e-6);
  EXPECT_EQ(number("/allocation/gpu/peak"), 1);
}

TEST_F(FairFigures, EachJobIsServedOnceHoweverOftenItsNodeFails) {
  std::string trace = "job,submit,duration,gpu\n";
  for (int job = 0; job < 20; ++job) trace += 'j' + std::to_string(job) + ",0,86400,8\n";
  given(trace, 1, "  failures: [{of: node, mtbf: 1d, repair: 1h}]\n");
  ask("run s.yaml");
  EXPECT_EQ(number("/gpu_hours_served"), 20 * 8 * 24);
  EXPECT_GE(number("/evictions/total"), 10);
  EXPECT_NEAR(number("/gpu_hours_held"), 3840 + number("/evictions/lost_gpu_hours"), 1e-6);
}

TEST_F(FairFigures, AnUnservedJobWaitsUntilTheLongestRunEnds) {
  given(kThreeInARow, 1, "sweep: {scheduler.blocking: [drop, skip]}\n");
  ask("sweep s.yaml");
  EXPECT_EQ(number("/longest_run"), 300);
  EXPECT_EQ(number("/rankings/0/rows/0/mean"), 90);
  EXPECT_EQ(number("/rankings/0/rows/1/mean"), (290 + 280) / 3.0);
  EXPECT_EQ(number("/rankings/1/rows/1/mean"), 290);
  EXPECT_EQ(number("/rankings/2/rows/1/mean"), (100 + 390 + 380) / 3.0);
  // Dropping jobs also ends the run sooner, and so costs less.
  EXPECT_EQ(at("/rankings").back()["metric"], "cost.total");
  for (const auto& ranking : at("/rankings")) {
    EXPECT_EQ(ranking["rows"][0]["never_started"], 0) << ranking["metric"];
    EXPECT_EQ(ranking["rows"][1]["rank"], 2) << ranking["metric"];
  }
}

TEST_F(FairFigures, ACancelledJobWaitsUntilThen) {
  given("job,submit,deletion,gpu\na,0,100,8\nb,10,40,8\n", 1,
        "sweep: {cluster.pools.g.count: [1, 2]}\n");
  ask("sweep s.yaml");
  EXPECT_EQ(number("/rankings/0/rows/1/mean"), 15);
}

TEST_F(FairFigures, AFleetWithoutGpusWinsNothing) {
  given(kThreeInARow, 1, "sweep: {cluster.pools.g.gpus: [0, 12]}\n");
  ask("sweep s.yaml");
  for (const auto& ranking : at("/rankings"))
    EXPECT_EQ(ranking["rows"][0]["never_started"], 0) << ranking["metric"];
}

TEST_F(FairFigures, SeedsThatChangeNothingGiveNoInterval) {
  given(kThreeInARow, 1, "sweep: {scheduler.blocking: [skip, strict], seed: [1, 2, 3]}\n");
  summarize("sweep s.yaml");
  EXPECT_TRUE(at("/rankings/0/rows/0/ci95").is_null());
  EXPECT_TRUE(at("/rankings/0/rows/1/from_best/ci95").is_null());
  EXPECT_THAT(text, ::testing::HasSubstr("The seeds change nothing"));
}

TEST_F(FairFigures, RealDurationsAreNamedWhereverAPolicyWasToldThem) {
  given(kThreeInARow, 1,
        "sweep: {scheduler.queue: [fifo, sjf]}\nplan: {targets: {wait.max: 1h}}\n");
  for (const std::string command : {"run", "plan", "sweep"}) {
    std::filesystem::remove_all(folder.path() / "r");
    const std::string sjf = command == "sweep" ? "" : " --set scheduler.queue=sjf";
    summarize(std::string(command).append(" s.yaml").append(sjf));
    for (const std::string& result : {text, read("r/summary.json"), read("r/report.html")})
      EXPECT_THAT(result, ::testing::HasSubstr("real durations")) << command;
  }
  EXPECT_TRUE(at("/rankings/0/rows/0/foreknowledge").is_null());
  EXPECT_EQ(at("/rankings/0/rows/1/foreknowledge"), "real durations");
  EXPECT_THAT(text, ::testing::HasSubstr("sjf (real durations)"));
  ask("plan s.yaml --set scheduler.blocking=easy");
  EXPECT_EQ(at("/foreknowledge"), "real durations");
  for (const char* fair : {"", " --set scheduler.queue=sjf --set scheduler.estimator=history",
                           " --set scheduler.kind=tiresias"}) {
    ask(std::string("run s.yaml") + fair);
    EXPECT_TRUE(at("/scheduler/foreknowledge").is_null()) << fair;
  }
}

TEST_F(FairFigures, JobsAreEstimatedByTheirTimeLimits) {
  given(
      "job,submit,duration,time_limit,gpu,team,group\n"
      "a,0,100,100,8,t,x\nshort,1,10,900,8,t,y\nlong,2,50,60,8,u,y\n",
      1, "scheduler: {queue: sjf}\n");
  summarize("run s.yaml");
  using ::testing::ElementsAre;
  EXPECT_THAT(column("r/jobs.csv", "start"), ElementsAre("0", "150", "100"));
  EXPECT_THAT(column("r/jobs.csv", "estimate"), ElementsAre("100", "900", "60"));
  EXPECT_THAT(column("r/jobs.csv", "duration"), ElementsAre("100", "10", "50"));
  EXPECT_THAT(column("r/jobs.csv", "team"), ElementsAre("t", "t", "u"));
  EXPECT_THAT(column("r/jobs.csv", "group"), ElementsAre("x", "y", "y"));
  EXPECT_EQ(number("/scheduler/foreknown_jobs"), 0);
  ask("run s.yaml --set scheduler.estimator=oracle");
  EXPECT_EQ(number("/scheduler/foreknown_jobs"), 3);
}

TEST_F(FairFigures, ASweepOverKindsThatFormat1StoredKeepsItsEstimator) {
  const std::string sweep = "sweep: {scheduler.kind: [srtf, tiresias]}\n";
  given(kThreeInARow, 1, sweep + "provenance: {berth: 0.1.0}\n");
  summarize("sweep s.yaml");
  ask("sweep r/scenario.yaml");
  EXPECT_THAT(column("j/runs.csv", "scheduler.estimator"), ::testing::ElementsAre("oracle", ""));
  given(kThreeInARow, 1, sweep);
  summarize("sweep s.yaml");
  ask("sweep r/scenario.yaml");
  EXPECT_THAT(column("j/runs.csv", "scheduler.estimator"), ::testing::ElementsAre("requested", ""));
}

TEST_F(FairFigures, MeansCoverNeitherTheLeadInOfAnExportNorItsDrain) {
  given(export_with_lead_in(), 2);
  summarize("run s.yaml");
  EXPECT_DOUBLE_EQ(number("/allocation/gpu/mean"), 47.0 / 48);
  EXPECT_DOUBLE_EQ(number("/cost/per_gpu_hour"), 48.0 / 47);
  EXPECT_EQ(number("/jobs/total"), 11);
  EXPECT_THAT(text, ::testing::HasSubstr("2025-03-03 09:00 to 2025-03-07 09:00"));
  EXPECT_THAT(read("r/report.html"), ::testing::HasSubstr("2025-03-03 09:00 to 2025-03-07 09:00"));
  ask("run s.yaml --set cluster.pools.g.count=1");
  EXPECT_THAT(warnings, ::testing::HasSubstr("demand exceeds the fleet"));
}

TEST_F(FairFigures, APeriodMayBeGivenByDatesOrTimes) {
  given(export_with_lead_in(), 2, "period: {from: 2025-03-04, to: 2025-03-05}\n");
  ask("run s.yaml");
  EXPECT_EQ(number("/jobs/total"), 2);
  EXPECT_DOUBLE_EQ(number("/gpu_hours_served"), 47 * 8);
  EXPECT_EQ(number("/cost/total"), 48 * 8);
  const nlohmann::json by_dates = summary;
  ask("run s.yaml --set 'period={from: 496h, to: 520h}'");
  EXPECT_EQ(summary, by_dates);
  ask("run s.yaml --set period.from=0");
  EXPECT_THAT(warnings, ::testing::HasSubstr("complete from 2025-03-03 09:00"));
}

TEST_F(FairFigures, ThePeriodsDatesAreOnTheClocksOfTheTrace) {
  // Berlin's clocks go forward on 30 March.
  given("JobID|State|Submit|Start|End|AllocTRES\n" + exported("03-29T00", "03-29T01", 8) +
            exported("04-02T00", "04-02T01", 8),
        1, "period: {from: 2025-03-31, to: '2025-03-31T22:00:00Z'}\n");
  summarize("run s.yaml --set workload.time_zone=Europe/Berlin");
  EXPECT_EQ(number("/period/from"), 47 * 3600);
  EXPECT_THAT(text, ::testing::HasSubstr("2025-03-31 00:00 to 2025-04-01 00:00"));
}

TEST_F(FairFigures, ARunIsMinedWithAllItsWaiting) {
  std::string trace = "job,submit,duration,gpu,priority,team\n";
  // Each job of one team is evicted after a second, by one of the other.
  for (int pair = 0; pair < 20; ++pair) {
    trace += fmt::format("l{0},{0}000,10,8,0,low\nh{0},{0}001,500,8,1,high\n", pair);
  }
  given(trace, 1, kPreempts);
  summarize("run s.yaml");
  const Outcome mined = berth("rules r --at-submission --without Priority --out mined");
  EXPECT_THAT(mined.out, ::testing::HasSubstr("Team = low")) << mined.err;
}

TEST_F(FairFigures, WhatComesBeforeThePeriodIsAWarmUp) {
  given(std::string(kThreeInARow) + "d,250,100,8\ne,400,100,8\n", 1, "period: {from: 150s}\n");
  ask("run s.yaml");
  EXPECT_EQ(number("/wait/count"), 2);
  EXPECT_EQ(number("/wait/max"), 50);
  EXPECT_EQ(number("/waiting/total"), 50 + 50);
  EXPECT_EQ(number("/queue/peak"), 1);
  ask("plan s.yaml --set plan.targets.wait.max=0s");
  EXPECT_EQ(number("/pools/g/count"), 2);
  ask("plan s.yaml --set plan.targets.wait.max=0s --set period=null");
  EXPECT_EQ(number("/pools/g/count"), 3);
}

TEST_F(FairFigures, APeriodThatMakesNoSenseIsRefused) {
  given(kThreeInARow, 1);
  expect_refusal("run s.yaml --set period.from=10", "expected a time from the trace's start");
  expect_refusal("run s.yaml --set period.from=-1h", "expected a time from the trace's start");
  expect_refusal("run s.yaml --set 'period={from: 2h, to: 1h}'", "an end after the period's start");
  expect_refusal("run s.yaml --set period.from=1d", "the trace is complete from 0 s to 20 s");
  expect_refusal("run s.yaml --set period.to=2025-03-31", "this workload has no calendar");
  expect_refusal("run s.yaml --set period.to=1s --set workload.inflate=100", "has no clock");
}

TEST_F(FairFigures, ChainedJobsThatNeverQueuedNeedOneNode) {
  std::string slurm = "JobID|State|Submit|Eligible|Start|End|AllocTRES\n";
  std::string pbs;
  for (int job = 0; job < 4; ++job) {
    const auto hour = [&](int later) {
      return "|2025-03-03T1" + std::to_string(job + later) + ":00:00";
    };
    slurm += std::to_string(job + 1) + "|COMPLETED|2025-03-03T10:00:00" + hour(0) + hour(0) +
             hour(1) + "|cpu=8,gres/gpu=8,node=1\n";
    const int start = 1740988800 + 3600 * job;
    pbs += fmt::format(
        "03/03/2025 12:00:00;E;{0}.srv;user=u queue=main ctime=1740988800 qtime=1740988800 "
        "etime={1} start={1} Resource_List.select=1:ncpus=8:ngpus=8 end={2} Exit_status=0\n",
        job + 1, start, start + 3600);
  }
  for (const std::string& log : {slurm, pbs}) {
    given(log, 1);
    ask("analyze jobs.txt");
    EXPECT_EQ(number("/wait/max"), 0);
    EXPECT_EQ(number("/peak_demand/gpu"), 8);
    ask("plan s.yaml --set plan.targets.wait.max=0s");
    EXPECT_EQ(number("/pools/g/count"), 1);
    EXPECT_EQ(number("/lower_bound"), 8);
    ask("run s.yaml");
    EXPECT_EQ(number("/jct/max"), 3600);
    EXPECT_THAT(column("j/jobs.csv", "eligible"),
                ::testing::ElementsAre("0", "3600", "7200", "10800"));
    EXPECT_THAT(column("j/jobs.csv", "recorded_wait"), ::testing::Each("0"));
    EXPECT_THAT(column("j/jobs.csv", "partition"), ::testing::Each(log == pbs ? "main" : ""));
  }
}

}  // namespace
}  // namespace berth::testing
