// Evictions, quotas and rules on racks, on cases worked out by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/setup.hpp"

namespace berth {
namespace {

using Kind = NodeChange::Kind;

class WhatIf : public ::testing::Test {
 protected:
  // Two racks of two nodes with two GPUs.
  WhatIf() {
    setup.fleet.add_pool({.gpus = 2}, 4);
    setup.fleet.arrange(2, 1);
  }

  JobId add(Job job, Amount gpus, std::int32_t count = 1) {
    return setup.add(std::move(job), {.request = {.gpu = gpus * kWholeGpu}}, count);
  }

  // "START-END@NODES" for each attempt.
  std::string attempts(JobId job) const {
    std::string text;
    const RunResult result = setup.run();
    for (const Attempt& attempt : result.attempts_of(job)) {
      text += (text.empty() ? "" : " ") + std::to_string(attempt.start) + '-' +
              (attempt.end ? std::to_string(*attempt.end) : "") + '@';
      for (const Placement& row : result.placements_of(attempt)) text += std::to_string(row.node);
    }
    return text;
  }

  berth::testing::Setup setup;
};

TEST_F(WhatIf, AFailureEvictsTheWholeGangWhichKeepsItsCheckpoints) {
  const JobId gang = add({.duration = 100}, 2, 2);
  setup.node_changes = {{35, 1, Kind::fail}};
  EXPECT_EQ(attempts(gang), "0-35@01 35-135@02");
  EXPECT_EQ(setup.run().attempts.at(0).lost, 35);
  setup.rules.checkpoint = 10;
  EXPECT_EQ(attempts(gang), "0-35@01 35-105@02");
  EXPECT_EQ(setup.run().attempts.at(0).lost, 5);
  setup.rules.checkpoint = 0;
  EXPECT_EQ(attempts(gang), "0-35@01 35-100@02");
}

TEST_F(WhatIf, AServiceKeepsItsDeletionTime) {
  const JobId service = add({.deletion = 50}, 2, 4);
  setup.node_changes = {{10, 3, Kind::fail}, {20, 3, Kind::open}, {40, 0, Kind::fail}};
  EXPECT_EQ(attempts(service), "0-10@0123 20-40@0123");
  EXPECT_EQ(setup.run().jobs[service].state, JobState::cancelled);
}

TEST_F(WhatIf, ADrainedNodeKeepsItsJobsAndTakesNoMore) {
  const JobId before = add({.duration = 30}, 1);
  const JobId during = add({.submit = 10, .duration = 1}, 1);
  const JobId everywhere = add({.submit = 10, .duration = 1}, 2, 4);
  setup.node_changes = {{5, 0, Kind::drain}, {60, 0, Kind::open}};
  EXPECT_EQ(attempts(before), "0-30@0");
  EXPECT_EQ(attempts(during), "10-11@1");
  EXPECT_EQ(attempts(everywhere), "60-61@0123");
}

TEST_F(WhatIf, PreemptionTakesOnlyWhatIsInTheWay) {
  setup.rules.preemption = true;
  add({.duration = 99, .priority = 5}, 2, 2);
  const JobId older = add({.submit = 1, .duration = 50}, 2);
  add({.submit = 2, .duration = 99, .priority = 5}, 1);
  const JobId newer = add({.submit = 3, .duration = 50}, 1);
  const JobId urgent = add({.submit = 10, .duration = 5, .priority = 5}, 2);
  const JobId hopeless = add({.submit = 20, .duration = 5, .priority = 5}, 2, 2);
  EXPECT_EQ(attempts(urgent), "10-15@2");
  EXPECT_EQ(attempts(older), "1-10@2 15-65@2");
  EXPECT_EQ(attempts(newer), "3-53@3");
  EXPECT_EQ(attempts(hopeless), "99-104@01");
}

TEST_F(WhatIf, AQuotaHoldsBackItsOwnJobsOrLendsUntilAsked) {
  const NameId ann = setup.workload.users.intern("a");
  const NameId bob = setup.workload.users.intern("b");
  setup.rules = {.blocking = Blocking::strict,
                 .quotas = QuotaSettings{.gpus = {kUnlimited, 4000, 4000}}};
  add({.duration = 40, .user = ann}, 2, 2);
  const JobId beyond = add({.submit = 1, .duration = 40, .user = ann}, 2);
  const JobId other = add({.submit = 5, .duration = 10, .user = bob}, 2, 2);
  const JobId huge = add({.submit = 100, .duration = 1, .user = bob}, 2, 3);
  EXPECT_EQ(attempts(beyond), "40-80@0");
  EXPECT_EQ(attempts(other), "5-15@23");
  EXPECT_EQ(setup.run().jobs[beyond].blocked_by, Reason::quota);
  EXPECT_EQ(setup.run().jobs[huge].state, JobState::unschedulable);

  setup.rules.quotas = {.gpus = {kUnlimited, 4000, 4000}, .borrow = true};
  EXPECT_EQ(attempts(beyond), "1-5@2 15-55@2");
  EXPECT_EQ(attempts(other), "5-15@23");
  EXPECT_EQ(attempts(huge), "100-101@012");
}

TEST_F(WhatIf, AStartThatIsPreemptedAtOnceNeverHappened) {
  setup.rules.preemption = true;
  const JobId low = add({.duration = 10}, 2, 4);
  const JobId high = add({.duration = 30, .priority = 1}, 2);
  EXPECT_EQ(attempts(high), "0-30@0");
  EXPECT_EQ(attempts(low), "30-40@0123");
  EXPECT_EQ(setup.run().jobs[low].start, 30);
  EXPECT_TRUE(std::ranges::none_of(setup.run().attempts, &Attempt::was_stopped));
}

TEST_F(WhatIf, ARunEndsOnceNoChangeCanTouchAJob) {
  add({.duration = 20}, 2);
  setup.node_changes = {{10, 3, Kind::fail}, {500, 3, Kind::open}, {900, 0, Kind::fail}};
  EXPECT_EQ(setup.run().end, 20);
  add({.submit = 15, .duration = 20}, 2, 4);
  EXPECT_EQ(setup.run().end, 520);
  add({.submit = 600}, 1);
  EXPECT_EQ(setup.run().end, 900);
}

TEST_F(WhatIf, AntiAffinityWorksBothWaysAndCapsRacks) {
  const NameId a = setup.workload.apps.intern("a");
  const NameId b = setup.workload.apps.intern("b");
  const JobId first = add({.duration = 10, .app = b}, 1);
  const JobId second = add({.duration = 20, .app = a}, 1, 2);
  const JobId third = add({.duration = 20, .app = a}, 1);
  setup.rules.anti_affinity = {{{a, b}, Domain::node}};
  EXPECT_EQ(attempts(second), "0-20@11");
  setup.rules.anti_affinity = {{{a, b}, Domain::rack}, {{a}, Domain::rack, 2}};
  EXPECT_EQ(attempts(first), "0-10@0");
  EXPECT_EQ(attempts(second), "0-20@22");
  EXPECT_EQ(attempts(third), "10-30@0");
  EXPECT_EQ(setup.run().jobs[third].blocked_by, Reason::anti_affinity);
}

TEST_F(WhatIf, LocalityIsAPreferenceOrARule) {
  add({.duration = 10}, 2);
  const JobId pair = add({.duration = 20}, 2, 2);
  const JobId three = add({.submit = 30, .duration = 1}, 2, 3);
  EXPECT_EQ(attempts(pair), "0-20@12");
  setup.rules.locality = Domain::rack;
  EXPECT_EQ(attempts(pair), "0-20@23");
  EXPECT_EQ(attempts(three), "30-31@012");
  setup.rules.locality_is_required = true;
  EXPECT_EQ(setup.run().jobs[three].state, JobState::unschedulable);
  EXPECT_EQ(setup.run().jobs[three].blocked_by, Reason::locality);
}

TEST_F(WhatIf, AJobWhoseNodesAreClosedIsNotShortOfAnything) {
  const JobId wide = add({.submit = 10, .duration = 5}, 2, 4);
  add({.submit = 10, .duration = 30}, 2, 3);
  const JobId narrow = add({.submit = 10, .duration = 5}, 2);
  setup.node_changes = {{0, 3, Kind::fail}, {100, 3, Kind::open, Kind::fail}};
  const RunResult result = setup.run();
  EXPECT_EQ(result.jobs[wide].blocked_by, Reason::unavailable);
  EXPECT_EQ(result.integrals.waiting[Reason::unavailable][WaitKind::unavailable], 90);
  // The nodes that work would take this one, so the fleet is merely full.
  EXPECT_EQ(result.jobs[narrow].blocked_by, Reason::gpu);
}

TEST_F(WhatIf, AWaitForQuotaIsNoShortage) {
  const NameId user = setup.workload.users.intern("u");
  setup.rules.quotas = {.gpus = {kUnlimited, kWholeGpu}};
  for (int job = 0; job < 2; ++job) add({.duration = 3600, .user = user}, 1);
  const auto waiting = setup.run().integrals.waiting[Reason::quota];
  EXPECT_EQ(waiting[WaitKind::quota], 3600);
  EXPECT_EQ(waiting[WaitKind::shortage], 0);
}

TEST_F(WhatIf, AJobIsBlockedByWhatItWaitedOnLongestInAll) {
  setup.fleet = {};
  setup.fleet.add_pool({.cpu = 8 * kCore, .gpus = 8}, 1);
  setup.rules.preemption = true;
  setup.add({.duration = 1000, .priority = 5}, {.request = {.cpu = 8 * kCore}});
  const JobId job =
      setup.add({.submit = 1, .duration = 100}, {.request = {.cpu = kCore, .gpu = kWholeGpu}});
  add({.submit = 1010, .duration = 10, .priority = 5}, 8);
  EXPECT_EQ(attempts(job), "1000-1010@0 1020-1120@0");
  EXPECT_EQ(setup.run().jobs[job].blocked_by, Reason::cpu);
}

class Failures : public WhatIf {
 protected:
  void let_all_fail(Time mtbf, Time repair) {
    setup.failures.clear();
    for (NodeId node = 0; node < setup.fleet.nodes.size(); ++node)
      setup.failures.push_back({node, Random(1, Stream::failures, node), mtbf, repair});
  }
};

TEST_F(Failures, GoOnAfterTheLastJobWouldHaveEndedHadNoneWaited) {
  for (int job = 0; job < 200; ++job) add({.duration = kDay}, 2);
  let_all_fail(kDay, kHour);
  const RunResult result = setup.run();
  EXPECT_EQ(std::ranges::count(result.jobs, JobState::finished, &JobRecord::state), 200);
  // An attempt succeeds with a chance of 1 / e.
  EXPECT_NEAR(static_cast<double>(result.attempts.size()) / 200, 2.718, 0.4);
  EXPECT_GT(result.node_changes.back().time, result.end - 3 * kDay);

  setup.failures.clear();
  setup.node_changes = result.node_changes;
  EXPECT_EQ(setup.run().attempts, result.attempts);
}

TEST_F(Failures, EndAtTheirUntil) {
  add({.duration = 100 * kDay}, 2, 4);
  let_all_fail(kDay, kHour);
  for (FailingNode& failing : setup.failures) failing.until = 10 * kDay;
  const RunResult result = setup.run();
  EXPECT_EQ(result.jobs[0].state, JobState::finished);
  EXPECT_LE(result.attempts.back().start, 10 * kDay + kHour);
}

TEST_F(Failures, AJobThatCanNeverOutlastThemIsGivenUpUnlessItCheckpoints) {
  add({.duration = 1000 * kDay}, 2, 4);
  const JobId next = add({.duration = kMinute}, 2);
  let_all_fail(kDay, kHour);
  for (const char* kind : {"queue", "srtf"}) {
    setup.kind = kind;
    const RunResult result = setup.run();
    EXPECT_EQ(result.jobs[0].state, JobState::dropped);
    EXPECT_EQ(result.jobs[0].blocked_by, Reason::unavailable);
    EXPECT_EQ(result.jobs[0].attempt_count, kMaxFruitlessAttempts);
    EXPECT_EQ(result.jobs[next].state, JobState::finished);
  }
  setup.rules.checkpoint = kHour;
  EXPECT_EQ(setup.run().jobs[0].state, JobState::finished);
}

TEST_F(Failures, DoNotKeepARunAliveForJobsThatNoRepairWouldStart) {
  setup.fleet.add_pool({.gpus = 2}, 196);
  for (int job = 0; job < 200; ++job) add({}, 2);
  add({.submit = kDay, .duration = 1}, 2, 200);
  // Some node is always out.
  let_all_fail(kDay, 5 * kHour);
  for (const char* kind : {"queue", "tiresias"}) {
    setup.kind = kind;
    EXPECT_LT(setup.run().end, (setup.kind == "queue" ? 2 : 1000) * kDay);
  }
}

TEST_F(Failures, AJobThatNeedsEveryNodeWaitsUntilAllWork) {
  add({.submit = 10 * kDay, .duration = 1}, 2, 4);
  let_all_fail(kDay, 2 * kDay);
  const RunResult result = setup.run();
  EXPECT_EQ(result.jobs[0].state, JobState::finished);
  EXPECT_GT(result.end, 12 * kDay);
}

}  // namespace
}  // namespace berth
