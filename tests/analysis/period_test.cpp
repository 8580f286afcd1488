#include <gtest/gtest.h>

#include "analysis/run/censored.hpp"
#include "analysis/run/figures.hpp"
#include "analysis/trace/complete_period.hpp"
#include "base/random.hpp"
#include "tests/support/setup.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

Trace trace_with(const std::vector<Job>& jobs) {
  Trace trace;
  const Task task{trace.workload.intern({})};
  for (const Job& job : jobs) trace.workload.add_job(job, {&task, 1});
  return trace;
}

Job logged(Time submit, Time duration) {
  return {.submit = submit, .duration = duration, .recorded = {submit, submit + duration}};
}

// One job in each `gap`, which runs as long.
std::vector<Job> steady(Time from, int count, Time gap) {
  std::vector<Job> jobs;
  jobs.reserve(count);
  for (int job = 0; job < count; ++job) jobs.push_back(logged(from + job * gap, gap));
  return jobs;
}

TEST(CompletePeriod, RunsFromTheFirstArrivalToTheLast) {
  std::vector<Job> jobs = steady(500, 11, 100);
  jobs.back() = logged(1500, 99'999);
  EXPECT_EQ(complete_period(trace_with(jobs)), (Period{500, 1500}));
  jobs.push_back({.preexisting = true});
  EXPECT_EQ(complete_period(trace_with(jobs)).to, 1500);
}

TEST(CompletePeriod, BeginsAfterTheJobsThatOnlyOutlastedTheStartOfAnExport) {
  std::vector<Job> jobs = steady(10'000, 11, 100);
  jobs.push_back(logged(0, 10'020));
  jobs.push_back(logged(7000, 3500));
  EXPECT_EQ(complete_period(trace_with(jobs)), (Period{10'020, 11'000}));
  for (Job& job : jobs) job.recorded = {};
  EXPECT_EQ(complete_period(trace_with(jobs)), (Period{10'020, 11'000}));
  // Two jobs of a table show nothing of an export.
  EXPECT_EQ(complete_period(trace_with({{.duration = 1000}, {.submit = 900, .duration = 10}})),
            (Period{0, 900}));
}

TEST(CompletePeriod, IsNeverTheDrainAlone) {
  EXPECT_EQ(complete_period(trace_with({logged(0, 600), logged(480, 24), logged(504, 24)})),
            (Period{480, 504}));
}

TEST(CompletePeriod, IsNotStretchedByTheEstimatedArrivalsOfPendingJobs) {
  std::vector<Job> jobs = steady(0, 10, 10);
  for (Time turn = 1; turn < 50; ++turn)
    jobs.push_back(
        {.submit = 90, .held = 10 * turn, .duration = 10, .duration_is_estimated = true});
  EXPECT_EQ(complete_period(trace_with(jobs)), (Period{0, 90}));
}

TEST(CompletePeriod, FollowsABurstUntilItWouldEnd) {
  EXPECT_EQ(complete_period(trace_with({logged(0, 50), logged(0, 700)})), (Period{0, 700}));
  EXPECT_EQ(complete_period(trace_with({logged(0, 900), logged(1, 700)})), (Period{0, 900}));
  EXPECT_EQ(complete_period(trace_with({{.deletion = 80}, {}})), (Period{0, 80}));
  EXPECT_EQ(complete_period(trace_with({{}, {.submit = 9}})), (Period{0, 9}));
  EXPECT_EQ(complete_period(trace_with({{}})), (Period{0, 0}));
}

TEST(CompletePeriod, TakesInAChainButNotAFewJobsThatWereHeldForLong) {
  EXPECT_EQ(complete_period(trace_with({{.duration = 60}, {.held = 60, .duration = 60}})).to, 60);
  std::vector<Job> jobs = steady(0, 200, 10);
  jobs.push_back({.submit = 5, .held = 99'999, .duration = 10});
  EXPECT_EQ(complete_period(trace_with(jobs)).to, 1990);
}

TEST(CompletePeriod, OfSeveralWorkloadsIsWhatTheyShare) {
  Trace all;
  append_part(all, trace_with(steady(0, 11, 100)), "long", {});
  append_part(all, trace_with({logged(300, 10)}), "burst", {});
  EXPECT_EQ(complete_period(all), (Period{0, 1000}));
  append_part(all, trace_with(steady(200, 5, 100)), "short", {});
  EXPECT_EQ(complete_period(all), (Period{200, 600}));
}

TEST(Coverage, TheStateInWhichThePeriodBeginsCountsAndEarlierPeaksDoNot) {
  testing::Setup setup;
  setup.fleet.add_pool({.gpus = 4}, 1);
  const Shape gpu{.request = {.gpu = kWholeGpu}};
  setup.add({.duration = kHour}, gpu, 3);
  setup.add({.duration = 4 * kHour}, gpu);
  setup.add({.duration = 2 * kHour}, gpu);
  setup.add({.submit = 5 * kHour, .duration = kHour}, gpu, 4);
  Simulation simulation = setup.simulation();
  const Period period{2 * kHour, 5 * kHour};
  simulation.coverage = {period, period};
  const RunResult result = Engine(std::move(simulation)).finish();
  const RunFigures figures = figures_of({setup.workload, setup.fleet, result, {}});
  EXPECT_EQ(figures.all.total, 0);
  EXPECT_EQ(figures.all.peak_running, 2);
  EXPECT_EQ(figures.all.gpu_hours.served, 3);
  EXPECT_EQ(figures.waiting_total, 0);
  EXPECT_EQ(figures.allocation.gpu.value_or(Allocation{}).mean, 0.25);
  EXPECT_EQ(figures.allocation.gpu.value_or(Allocation{}).peak, 0.5);
}

TEST(Censored, WhatASweepKeepsGivesTheFiguresOfAllTimesAtAnyHorizon) {
  Random random(1, Stream::sample);
  const auto below = [&](std::uint64_t limit) { return static_cast<Time>(random.below(limit)); };
  for (int round = 0; round < 200; ++round) {
    CensoredTimes times;
    for (Time left = 1 + below(900); left > 0; --left) times.ended.push_back(below(2000));
    for (Time left = below(16); left > 0; --left) times.open.push_back(-below(2000));
    const Time horizon = 2000 + below(2000);
    const TimeStats all = times.until(horizon);
    EXPECT_EQ(CensoredPercentile::of(times, 99).until(horizon), all.p99);
    EXPECT_EQ(CensoredMean::of(times).until(horizon), all.mean);
  }
  EXPECT_EQ(CensoredPercentile::of({.open = {-1000}}, 99).until(3000), 2);
  EXPECT_EQ(CensoredPercentile::of({}, 99).until(1), std::nullopt);
  EXPECT_EQ(CensoredMean::of({}).until(1), std::nullopt);
}

}  // namespace
}  // namespace berth
