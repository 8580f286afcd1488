#include "analysis/latency.hpp"

#include <set>

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Latency : public ::testing::Test {
 protected:
  JobId service(const char* role, const char* app, Time submit, Time delay) {
    return setup.add({.submit = submit,
                      .recorded = {.start = submit + delay},
                      .app = setup.workload.apps.intern(app),
                      .role = setup.workload.roles.intern(role)},
                     {});
  }

  void batch_job(Time submit, Time start, Time end) {
    setup.add({.submit = submit, .duration = end - start, .recorded = {.start = start, .end = end}},
              {});
  }

  RecordedLatency drawn(std::uint64_t seed = 1) const {
    return draw_recorded_latency(setup.workload, seed);
  }

  std::set<Time> draws_for(JobId job) const {
    std::set<Time> all;
    for (std::uint64_t seed = 0; seed < 200; ++seed) all.insert(drawn(seed).by_job[job]);
    return all;
  }

  berth::testing::Setup setup;
};

TEST_F(Latency, IsDrawnFromTheAppAndRoleOrElseTheRole) {
  service("CN", "a", 0, 7);
  service("CN", "b", 0, 9);
  service("HN", "a", 0, 30);
  const JobId known = service("CN", "a", 100, 1);
  const JobId new_app = service("CN", "c", 100, 1);
  const JobId new_role = service("GN", "a", 100, 1);
  const JobId old = setup.add({.preexisting = true}, {});
  EXPECT_THAT(draws_for(known), ElementsAre(7));
  EXPECT_THAT(draws_for(new_app), ElementsAre(7, 9));
  EXPECT_THAT(draws_for(new_role), ElementsAre(0));
  EXPECT_THAT(draws_for(old), ElementsAre(0));
}

TEST_F(Latency, KnowsOnlyTheDelaysThatHadEndedBefore) {
  service("CN", "a", 200, 0);  // the file need not be in order of time
  service("CN", "a", 0, 7);
  service("CN", "a", 1, 99);
  service("CN", "a", 2, 500);
  const JobId job = service("CN", "a", 100, 0);
  EXPECT_THAT(draws_for(job), ElementsAre(7));
}

TEST_F(Latency, FollowsTheLatestEight) {
  for (Time at = 1; at <= 10; ++at) service("CN", "a", 100 * at, at);
  EXPECT_THAT(draws_for(service("CN", "a", 2000, 0)), ElementsAre(3, 4, 5, 6, 7, 8, 9, 10));
}

TEST_F(Latency, LeavesAServiceTimeToRun) {
  service("CN", "a", 0, 5);
  service("CN", "a", 0, 20);
  const JobId brief = service("CN", "a", 100, 0);
  const JobId briefer = service("CN", "a", 100, 0);
  setup.workload.edit_job(brief).deletion = 120;
  setup.workload.edit_job(briefer).deletion = 103;
  EXPECT_THAT(draws_for(brief), ElementsAre(5));
  EXPECT_THAT(draws_for(briefer), ElementsAre(0));
}

TEST_F(Latency, ThatIsTooLongForOneServicePassesToOneThatIsDelayed) {
  service("CN", "slow", 0, 50);
  service("CN", "instant", 0, 0);
  service("CN", "quick", 0, 5);
  setup.workload.edit_job(service("CN", "slow", 100, 0)).deletion = 103;
  for (const char* app : {"instant", "quick", "quick"}) service("CN", app, 100, 0);
  EXPECT_THAT(drawn().by_job, ElementsAre(0, 0, 0, 0, 0, 50, 5));
}

TEST_F(Latency, CountsFromEligibility) {
  setup.workload.edit_job(service("CN", "a", 0, 1007)).held = 1000;
  const JobId job = service("CN", "a", 0, 2000);
  setup.workload.edit_job(job).held = 2000;
  EXPECT_THAT(draws_for(job), ElementsAre(7));
}

TEST_F(Latency, IsNotTheWaitForAnotherJobsEnd) {
  for (Time at = 0; at < 8; ++at) batch_job(at * 50, at * 100, (at + 1) * 100);
  EXPECT_TRUE(drawn().batch_jobs_queued);
  EXPECT_THAT(drawn().by_job, IsEmpty());
}

// As in the log of one user, who waited for the jobs of others.
TEST_F(Latency, IsNotALongWaitThatNothingExplains) {
  for (Time day = 0; day < 3; ++day)
    batch_job(day * kDay, day * kDay + kHour, day * kDay + 2 * kHour);
  EXPECT_THAT(drawn().by_job, IsEmpty());
}

TEST_F(Latency, OfBatchJobsThatDidNotQueueIsKept) {
  for (Time at = 0; at < 3; ++at) batch_job(at * 1000, at * 1000 + 30, at * 1000 + 500);
  batch_job(2480, 2530, 2600);  // which waited 20 for the end of the last
  batch_job(5000, 5030, 5100);
  EXPECT_FALSE(drawn().batch_jobs_queued);
  EXPECT_THAT(drawn().by_job, ElementsAre(0, 30, 30, 30, 30));
  EXPECT_THAT(draws_for(4), ElementsAre(30));
}

TEST_F(Latency, OfServicesDoesNotReachQueuedBatchJobs) {
  service("", "", 0, 7);
  batch_job(10, kHour, 2 * kHour);
  batch_job(3 * kHour, 3 * kHour, 4 * kHour);
  service("", "", 5 * kHour, 7);
  EXPECT_TRUE(drawn().batch_jobs_queued);
  EXPECT_THAT(drawn().by_job, ElementsAre(0, 0, 0, 7));
}

TEST_F(Latency, IsJudgedOnTheSecondHalf) {
  service("CN", "a", 0, 7);
  service("HN", "a", 50, 30);
  service("CN", "a", 51, 999);
  service("HN", "a", 100, 30);
  setup.start_latency = drawn().by_job;
  setup.fleet.add_pool({}, 1);
  const RunResult result = setup.run();
  const CalibrationError error = calibration_error(
      setup.workload, Lifecycles(setup.workload, result, setup.start_latency), {{0, 1, 2, 3}});
  EXPECT_EQ(error.recorded.count, 2);
  EXPECT_EQ(error.ks_distance, 0.5);
}

TEST_F(Latency, NeedsRecordedStarts) {
  setup.add({.duration = 1}, {});
  EXPECT_THROW(drawn(), InputError);
}

}  // namespace
}  // namespace berth
