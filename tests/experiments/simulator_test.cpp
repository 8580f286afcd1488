#include "run/simulator.hpp"

#include <ranges>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "report/run/run_report.hpp"
#include "run/inputs.hpp"
#include "sim/engine/scheduler.hpp"
#include "tests/support/files.hpp"

namespace berth {
namespace {

class NewestFirst : public Scheduler {
 public:
  void on_instant(const Changes& /*changes*/, const State& state, Actions& actions) override {
    const std::vector<JobId> waiting = state.waiting();
    for (const JobId job : std::views::reverse(waiting)) actions.try_start(job);
  }
};

class OwnedSimulation : public ::testing::Test {
 protected:
  // Each job fills a node, and the first was there before the trace began.
  Simulator simulator(const std::vector<std::string>& overrides = {}) {
    const auto path =
        folder.write("trace.csv", "job,submit,duration,gpus\na,0,10,1\nb,1,10,1\nc,2,10,1\n");
    Scenario scenario = parse_scenario(
        "workload: {trace: " + path.string() + "}\ncluster: {pools: [{count: 1, gpus: 1}]}",
        overrides);
    Trace trace = load_trace(scenario.workload);
    trace.workload.edit_job(0).preexisting = true;
    return Simulator(std::move(scenario), std::make_shared<const Trace>(std::move(trace)));
  }

  const SchedulerFactory newest_first{
      .make = [](const State& /*state*/) { return std::make_unique<NewestFirst>(); }};
  testing::ScratchFolder folder;
};

TEST_F(OwnedSimulation, TakesACallersScheduler) {
  Simulator custom = simulator();
  custom.use_scheduler(newest_first);
  const berth::Run done = std::move(custom).finish();
  EXPECT_EQ(done.result.jobs[1].start, 20 * kSecond);
  EXPECT_EQ(done.result.jobs[2].start, 10 * kSecond);
  EXPECT_THAT(terminal_summary(done), ::testing::HasSubstr("Scheduler  custom"));
  EXPECT_THROW(
      simulator({"workload.inflate=100", "scheduler.blocking=drop"}).use_scheduler(newest_first),
      InputError);
}

TEST_F(OwnedSimulation, BeginsFromAStateAndSurvivesAMove) {
  Simulator first = simulator();
  first.begin_from({.jobs = {{.job = 0, .nodes = {0}, .work_done = 4 * kSecond}}});
  first.run_until(2 * kSecond);
  Simulator second = std::move(first);
  EXPECT_EQ(second.state().waiting_count(), 2);
  EXPECT_THROW(second.begin_from({}), std::logic_error);
  EXPECT_EQ(std::move(second).finish().result.jobs[1].start, 6 * kSecond);
}

}  // namespace
}  // namespace berth
