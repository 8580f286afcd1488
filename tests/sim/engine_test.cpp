// The engine under schedulers that are written for the test, well or badly.
#include <functional>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/engine/scheduler.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Decide = std::function<void(const Changes&, const State&, Actions&)>;

class Scripted final : public Scheduler {
 public:
  explicit Scripted(Decide decide) : decide_(std::move(decide)) {}
  void on_instant(const Changes& changes, const State& state, Actions& actions) override {
    decide_(changes, state, actions);
  }

 private:
  Decide decide_;
};

void start_all(const Changes& /*changes*/, const State& state, Actions& actions) {
  for (const JobId job : state.waiting()) actions.try_start(job);
}

class AnyScheduler : public ::testing::Test {
 protected:
  // Two racks of two nodes with two GPUs.
  AnyScheduler() {
    setup.fleet.add_pool({.pool = "n", .gpus = 2}, 4);
    setup.fleet.arrange(2, 1);
  }

  JobId add(Job job, Amount gpus = 2, std::int32_t count = 1) {
    job.name = std::string(1, static_cast<char>('a' + setup.workload.jobs().size()));
    return setup.add(std::move(job), {.request = {.gpu = gpus * kWholeGpu}}, count);
  }

  Engine engine(const Decide& decide) const {
    Simulation simulation = setup.simulation();
    simulation.initial = initial;
    if (decide) {
      simulation.scheduler = {"the scheduler 'mine'", [decide](const State&) {
                                return std::make_unique<Scripted>(decide);
                              }};
    }
    return Engine(std::move(simulation));
  }
  RunResult run(const Decide& decide) const { return engine(decide).finish(); }

  // The message that ends a run in which this is done at every call.
  std::string error(const std::function<void(const State&, Actions&)>& act) const {
    try {
      run([&](const Changes&, const State& state, Actions& actions) { act(state, actions); });
    } catch (const InputError& error) {
      return error.what();
    }
    return "none";
  }

  berth::testing::Setup setup;
  InitialState initial;
};

TEST_F(AnyScheduler, CanBeSteppedAndLookedAt) {
  add({.submit = 5, .duration = 10}, 2, 4);
  add({.submit = 7, .duration = 10});
  Engine stepped = engine(start_all);
  stepped.run_until(9);
  const State& state = stepped.state();
  EXPECT_EQ(state.now(), 7);
  EXPECT_THAT(state.running(), ElementsAre(0));
  EXPECT_THAT(state.waiting(), ElementsAre(1));
  EXPECT_EQ(state.work_done(0), 2);
  EXPECT_EQ(state.remaining(0), 8);
  std::vector<Time> instants;
  while (stepped.step()) instants.push_back(state.now());
  EXPECT_THAT(instants, ElementsAre(15, 25));
  EXPECT_TRUE(std::move(stepped).finish().attempts == run(start_all).attempts);
}

TEST_F(AnyScheduler, StartsOnTheNodesThatItGives) {
  const JobId gang = add({.duration = 10}, 1, 3);
  const JobId pair = add({.duration = 10}, 1, 2);
  const RunResult result = run([&](const Changes& changes, const State&, Actions& actions) {
    if (changes.arrived.empty()) return;
    EXPECT_FALSE(actions.try_start(gang, std::vector<NodeId>{3, 3, 3}));
    actions.start(gang, std::vector<NodeId>{3, 1, 3});
    actions.start(pair, std::vector<NodeId>{2});
  });
  std::vector<NodeId> nodes(result.placements.size());
  std::ranges::transform(result.placements, nodes.begin(), &Placement::node);
  EXPECT_THAT(nodes, ElementsAre(3, 1, 3, 2, 2));
}

TEST_F(AnyScheduler, ASuspendedJobKeepsItsWorkAndPaysForEachRestart) {
  add({.duration = 100});
  setup.rules.restart_cost = 5;
  const RunResult result = run([](const Changes&, const State& state, Actions& actions) {
    const Time now = state.now();
    if (now == 0) {
      for (const Time time : {30, 40, 42, 50}) actions.wake_at(time);
    }
    if (now == 0 || now == 40 || now == 50) actions.start(0);
    if (now == 30 || now == 42) actions.suspend(0);
  });
  // The second attempt pays only 2 of its 5, so the third owes 8.
  ASSERT_EQ(result.attempts.size(), 3);
  EXPECT_EQ(result.attempts[0].work, 30);
  EXPECT_EQ(result.attempts[1].work, 0);
  EXPECT_EQ(result.attempts[2].work, 70);
  EXPECT_EQ(result.jobs[0].end, 128);
  EXPECT_EQ(result.jobs[0].blocked_by, Reason::scheduler);
  EXPECT_EQ(result.integrals.waiting[Reason::scheduler][WaitKind::queue_order], 18);
}

TEST_F(AnyScheduler, NoChangeOfSpeedLosesWork) {
  add({.duration = 100});
  const RunResult result = run([](const Changes&, const State& state, Actions& actions) {
    if (state.now() == 0) actions.start(0);
    if (!state.is_running(0)) return;
    // In each two milliseconds it does one of work, and in neither a whole one.
    actions.set_speed(0, state.now() % 2 == 0 ? 0.3 : 0.7);
    actions.wake_at(state.now() + 1);
  });
  EXPECT_EQ(result.jobs[0].end, 200);
  EXPECT_EQ(result.end, 200);
}

TEST_F(AnyScheduler, WhatItDropsOrNeverStartsHasAReason) {
  add({.duration = 10}, 2, 4);
  add({.duration = 10});
  add({.submit = 20, .duration = 10});
  const RunResult result = run([](const Changes&, const State& state, Actions& actions) {
    if (state.now() > 0) return;
    actions.start(0);
    actions.drop(1);
  });
  EXPECT_EQ(result.jobs[1].state, JobState::dropped);
  EXPECT_EQ(result.jobs[1].blocked_by, Reason::gpu);
  EXPECT_EQ(result.jobs[2].state, JobState::waiting);
  EXPECT_EQ(result.jobs[2].blocked_by, Reason::scheduler);
}

TEST_F(AnyScheduler, ATimerAloneDoesNotKeepARunGoing) {
  add({.duration = 25});
  add({});
  const RunResult result = run([](const Changes& changes, const State& state, Actions& actions) {
    start_all(changes, state, actions);
    actions.wake_at(state.now() + 10);
  });
  EXPECT_EQ(result.end, 25);
}

TEST_F(AnyScheduler, EachInvalidDecisionIsAnErrorThatNamesIt) {
  add({.duration = 10}, 2, 3);
  add({.duration = 10}, 2, 2);
  add({.submit = 5, .duration = 10});
  using Nodes = std::vector<NodeId>;
  const std::vector<std::pair<std::function<void(Actions&)>, std::string>> cases{
      {[](Actions& act) { act.start(0), act.start(1); },
       "the scheduler 'mine', at 0 s, started the job 'b', which does not fit anywhere: it is "
       "refused for gpu"},
      {[](Actions& act) { act.start(1, Nodes{0}); }, "'b', which does not fit on 'n-0'"},
      {[](Actions& act) { act.start(0, Nodes{0, 1}); }, "one for each of its 3 instances"},
      {[](Actions& act) { act.start(1, Nodes{0, 4}); }, "node number 4; expected 0 to 3"},
      {[](Actions& act) { act.start(0), act.try_start(0); }, "'a', which is running"},
      {[](Actions& act) { act.start(2); }, "'c', which is still to arrive"},
      {[](Actions& act) { act.start(3); }, "job number 3, but there are 3 jobs"},
      {[](Actions& act) { act.suspend(0); }, "suspended the job 'a', which is waiting"},
      {[](Actions& act) { act.start(0), act.drop(0); }, "dropped the job 'a', which is running"},
      {[](Actions& act) { act.drop(0), act.start(0); }, "'a', which is dropped"},
      {[](Actions& act) { act.try_displacing(0, [] { return 1; }, EndCause::suspension); },
       "displaced the job 'b', which is waiting"},
      {[](Actions& act) { act.start(0), act.set_speed(0, 0); }, "set the speed 0"},
      {[](Actions& act) { act.add_overhead(0, -1); }, "an overhead of -0.001 s"},
      {[](Actions& act) { act.wake_at(0); }, "woken at 0 s; expected a later time"},
      {[](Actions& act) { act.wake_at(kForever); }, "expected a later time"}};
  for (const auto& test : cases)
    EXPECT_THAT(error([&](const State&, Actions& act) { test.first(act); }),
                HasSubstr(test.second));
}

TEST_F(AnyScheduler, GivenNodesMustPassEveryRule) {
  setup.fleet.add_pool({.pool = "other", .gpus = 2, .accepts = {"x"}}, 1);
  setup.rules.locality = Domain::rack;
  setup.rules.locality_is_required = true;
  setup.node_changes = {{0, 1, NodeChange::Kind::drain}};
  add({.duration = 10}, 1, 2);
  const auto on = [&](const std::vector<NodeId>& nodes) {
    return error([&](const State& state, Actions& act) {
      if (state.is_waiting(0)) act.start(0, nodes);
    });
  };
  EXPECT_THAT(on({4}), HasSubstr("refused for role"));
  EXPECT_THAT(on({0, 2}), HasSubstr("on 'n-2': it is refused for locality"));
  EXPECT_THAT(on({0, 1}), HasSubstr("on 'n-1': the node is closed"));
  EXPECT_EQ(on({2, 3}), "none");
}

TEST_F(AnyScheduler, OneThatWakesItselfForEverIsStopped) {
  add({.duration = 10}, 0);
  setup.fleet.pooled = true;
  EXPECT_THAT(error([](const State& state, Actions& act) { act.wake_at(state.now() + 1); }),
              HasSubstr("'mine', at 10000.001 s, had woken itself"));
}

TEST_F(AnyScheduler, OneThatNeverLetsAJobEndIsStopped) {
  add({.duration = 10});
  setup.fleet.pooled = true;
  EXPECT_THAT(error([](const State&, Actions& act) {
                for (;;) act.start(0), act.suspend(0);
              }),
              HasSubstr("'mine', at 0 s, had stopped jobs"));
}

TEST_F(AnyScheduler, ARunBeginsFromAGivenState) {
  const JobId resident = add({.duration = 100, .preexisting = true}, 2, 3);
  const JobId suspended = add({.duration = 100, .preexisting = true}, 2, 2);
  const JobId recent = add({.submit = -5, .duration = 50});
  const JobId oldest = add({.submit = -20, .duration = 50});
  initial = {{{resident, {3, 1, 0}, 70}, {suspended, {}, 90}}, {12.5}};
  for (const Blocking blocking : {Blocking::skip, Blocking::easy}) {
    setup.rules.blocking = blocking;
    const RunResult result = run({});
    EXPECT_EQ(result.last_placements(resident).front().node, 3);
    EXPECT_EQ(result.jobs[resident].end, 30);
    EXPECT_EQ(result.jobs[oldest].start, 0);
    EXPECT_EQ(result.jobs[recent].start, 30);
    EXPECT_EQ(result.jobs[suspended].end, 40);
  }
  Engine begun = engine({});
  begun.step();
  EXPECT_EQ(begun.state().run_time(resident), 70);
  EXPECT_EQ(begun.state().past_gpu_hours(kNoName), 12.5);
}

TEST_F(AnyScheduler, AStateThatCannotBeIsRefused) {
  add({.duration = 100, .preexisting = true}, 2, 2);
  add({.submit = 5, .duration = 100});
  const auto refusal = [&](InitialState::Started started) {
    initial.jobs = {std::move(started)};
    return error([](const State&, Actions&) {});
  };
  EXPECT_THAT(refusal({0, {1}}), HasSubstr("the job 'a' does not fit its nodes"));
  EXPECT_THAT(refusal({0, {}, 101}), HasSubstr("found job number 0"));
  EXPECT_THAT(refusal({1, {1}}), HasSubstr("expected a preexisting job"));
}

}  // namespace
}  // namespace berth
