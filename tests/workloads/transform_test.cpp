#include "workloads/transforms/transform.hpp"

#include <algorithm>
#include <utility>

#include <gmock/gmock.h>

#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"
#include "workloads/transforms/combine.hpp"
#include "workloads/transforms/inflate.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSubsetOf;

Trace mixed() {
  Trace trace = trace_of(
      "job,submit,start,duration,deletion,time_limit,app,user,status,instances,cpu,gpu,gpu_util\n"
      "done,0,0,100,,,,ann,ok,1,1,0,1\n"
      "running,10,40,100,,200,,ann,failed,2,4,0.25,2\n"
      "queued,20,150,30,,,,bob,ok,1,2,8,3\n"
      "old,,,,200,,web,,,1,8,0,4\n"
      "late,200,200,5,,,,bob,ok,1,1,1.5,5\n"
      "new,100,110,,150,,web,,,1,8,0,6\n");
  trace.origin = kDay;
  return trace;
}

Trace many() {
  std::string text = "submit,duration,gpu\n";
  for (int job = 0; job < 2000; ++job) text += std::to_string(job) + ",1,1\n";
  return trace_of(text);
}

std::string names_of(const Trace& trace) {
  std::string names;
  for (const Job& job : trace.workload.jobs()) names += (names.empty() ? "" : " ") + job.name;
  return names;
}

TEST(Transform, NothingAskedChangesNothing) {
  const Trace trace = transform(mixed(), {}, 1);
  EXPECT_EQ(lives_of(trace), lives_of(mixed()));
  EXPECT_EQ(trace.sha256, mixed().sha256);
  EXPECT_EQ(trace.origin, kDay);
  EXPECT_TRUE(trace.audit.left_out.empty());
  EXPECT_TRUE(is_identity({}));
  EXPECT_FALSE(is_identity({.filter = {.gpus = {.min = 1}}}));
}

TEST(Transform, KeepsTheJobsOfSomeDatesAndNoneFromBefore) {
  const Transforms dated{
      .filter = {.first_date = kDay + 20 * kSecond, .end_date = kDay + 200 * kSecond}};
  EXPECT_EQ(names_of(transform(mixed(), dated, 1)), "queued new");
  EXPECT_THROW(transform(many(), dated, 1), InputError);
}

TEST(Transform, TakesTheRecordedSpanAsTheDuration) {
  const Trace trace =
      trace_of("job,submit,start,end,duration,gpu\nretried,0,10,110,60,1\nplain,0,,,5,1\n");
  EXPECT_THAT(lives_of(transform(trace, {.duration_from_span = true}, 1)),
              ElementsAre("retried at 0 for 100", "plain at 0 for 5"));
}

TEST(Transform, JobsArriveWhenTheyAreEligible) {
  const Trace held = trace_of(
      "job,submit,eligible,start,duration,gpu\n"
      "early,0,20,40,100,1\nchained,10,150,160,5,1\nfree,110,,,5,1\nlast,120,300,,5,1\n");
  const auto arrivals = [&](const Transforms& transforms) {
    std::string all;
    for (const Trace trace = transform(held, transforms, 1);
         const Job& job : trace.workload.jobs()) {
      all += fmt::format("{} {}+{} {};", job.name, job.preexisting ? "-" : seconds(job.submit),
                         seconds(job.held), seconds(job.recorded.start));
    }
    return all;
  };
  EXPECT_EQ(arrivals({.from = 100 * kSecond, .to = 200 * kSecond}),
            "early -+0 0;chained 0+50 60;free 10+0 -;");
  EXPECT_EQ(arrivals({.limit = 2}), "early 0+20 40;free 110+0 -;");
  EXPECT_EQ(arrivals({.speed = 2}), "early 0+10 30;chained 5+70 85;free 55+0 -;last 60+90 -;");
  EXPECT_EQ(arrivals({.jobs_per_minute = 1}),
            "early 0+0 20;chained 120+0 130;free 60+0 -;last 180+0 -;");
}

TEST(Transform, KeepsAndSelectsPartitionsAndQos) {
  const Trace trace = trace_of(
      "job,submit,duration,gpu,nodes,exclusive,partition,qos,status\n"
      "a,0,1,2,2,1,cpu,low,failed\nb,0,1,2,2,1,gpu,low,FAILED\nc,0,1,2,2,1,gpu,high,Failed\n");
  EXPECT_EQ(names_of(transform(trace, {.filter = {.partitions = {"gpu"}}}, 1)), "b c");
  EXPECT_EQ(names_of(transform(trace, {.filter = {.statuses = {"FAILED"}}}, 1)), "a b c");

  Trace whole;
  append_part(whole, trace_of("submit,duration,gpu,partition,qos\n0,1,1,other,x\n"), "one", {});
  append_part(whole, transform(trace, {.filter = {.qos = {"high"}}, .copies = 2}, 1), "two", {});
  Fleet fleet;
  fleet.add_pool({.gpus = 8}, 1);
  Draws draws(1);
  const Trace inflated = inflate(whole, fleet, 100, draws);
  for (const Workload* workload : {&std::as_const(whole).workload, &inflated.workload}) {
    const auto copy = std::ranges::find(workload->jobs(), "two/c#2", &Job::name);
    ASSERT_NE(copy, workload->jobs().end());
    EXPECT_EQ(workload->partitions[copy->partition] + workload->qos_levels[copy->qos], "gpuhigh");
    EXPECT_TRUE(copy->exclusive && copy->one_per_node);
  }
}

TEST(Transform, WindowKeepsWhatWasAlive) {
  const Trace trace = transform(mixed(), {.from = 100 * kSecond, .to = 200 * kSecond}, 1);
  EXPECT_THAT(lives_of(trace), ElementsAre("running from before for 40", "old from before",
                                           "queued from before for 30", "new at 0 until 50"));
  const auto jobs = trace.workload.jobs();
  EXPECT_EQ(jobs[0].time_limit, 140 * kSecond);
  EXPECT_EQ(jobs[0].recorded.start, 0);
  EXPECT_EQ(jobs[2].recorded.start, 50 * kSecond);
  EXPECT_EQ(trace.origin, kDay + 100 * kSecond);
  EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"outside_window", 2}}));
  EXPECT_EQ(trace.usage[3].gpu_percent, 6);
  EXPECT_EQ(trace.workload.shapes().size(), 3);
}

TEST(Transform, Filters) {
  const std::vector<std::pair<JobFilter, std::string>> cases{
      {{.apps = {"web"}}, "old new"},
      {{.users = {"ann", "bob"}, .statuses = {"ok"}}, "done queued late"},
      {{.gpus = {0.5, 1.5}}, "running late"},
      {{.cpu = {.min = 8}}, "running old new"},
      {{.instances = {.min = 2}}, "running"},
      {{.min_duration = 30 * kSecond, .max_duration = 50 * kSecond}, "queued new"}};
  for (const auto& [filter, names] : cases) {
    const Trace trace = transform(mixed(), {.filter = filter}, 1);
    EXPECT_EQ(names_of(trace), names);
    EXPECT_EQ(trace.audit.left_out.at("filtered_out") + trace.workload.jobs().size(), 6);
  }
}

TEST(Transform, LimitGoesBySubmissionAndKeepsFileOrder) {
  EXPECT_EQ(names_of(transform(mixed(), {.limit = 1}, 1)), "done");
  const Trace trace = transform(mixed(), {.limit = 5}, 1);
  EXPECT_EQ(names_of(trace), "done running queued old new");
  EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"beyond_limit", 1}}));
}

TEST(Transform, LargerSampleContainsASmaller) {
  const Trace trace = many();
  const Trace small = transform(trace, {.sample = 0.05}, 1);
  const Trace large = transform(trace, {.sample = 0.25}, 1);
  EXPECT_NEAR(static_cast<double>(large.audit.left_out.at("not_sampled")), 1500,
              60);  // three standard deviations
  EXPECT_THAT(lives_of(small), IsSubsetOf(lives_of(large)));
  EXPECT_NE(names_of(small), names_of(transform(trace, {.sample = 0.05}, 2)));
  EXPECT_THAT(lives_of(transform(trace, {.to = 900 * kSecond, .sample = 0.05}, 1)),
              IsSubsetOf(lives_of(small)));
}

TEST(Transform, SpeedMovesWholeJobs) {
  const Trace trace = transform(mixed(), {.speed = 4}, 1);
  EXPECT_THAT(lives_of(trace),
              ElementsAre("done at 0 for 100", "running at 2.5 for 100", "queued at 5 for 30",
                          "old from before until 200", "late at 50 for 5", "new at 25 until 75"));
  EXPECT_EQ(trace.workload.jobs()[5].recorded.start, 35 * kSecond);
  EXPECT_EQ(trace.origin, std::nullopt);
}

TEST(Transform, CopiesHaveTheirOwnNamesAndApps) {
  const Trace trace = transform(mixed(), {.filter = {.apps = {"web"}}, .copies = 2}, 1);
  EXPECT_THAT(lives_of(trace),
              ElementsAre("old from before until 200", "old#2 from before until 200",
                          "new at 100 until 150", "new#2 at 100 until 150"));
  EXPECT_EQ(trace.workload.apps[trace.workload.jobs()[3].app], "web#2");
  EXPECT_EQ(trace.usage[3].gpu_percent, 6);
  EXPECT_EQ(names_of(transform(trace, {.limit = 2, .copies = 2}, 1)), "old old##2 old#2 old#2##2");
}

TEST(Transform, PartOfACopyIsDrawnApartFromTheSample) {
  const Trace trace = transform(many(), {.sample = 0.5, .copies = 1.3}, 1);
  const auto copies = std::ranges::count_if(
      trace.workload.jobs(), [](const Job& job) { return job.name.ends_with("#2"); });
  EXPECT_NEAR(static_cast<double>(copies), 300, 48);  // three standard deviations
}

TEST(Transform, WithoutSharingEachShareIsAWholeGpu) {
  const Trace trace = transform(mixed(), {.gpu_sharing = false}, 1);
  EXPECT_EQ(tasks_of(trace, 0), "1 x 1/0/0");
  EXPECT_EQ(tasks_of(trace, 1), "2 x 4/0/1");
  EXPECT_EQ(tasks_of(trace, 2), "1 x 2/0/8");
  EXPECT_EQ(tasks_of(trace, 4), "1 x 1/0/2");
}

TEST(Transform, BadValuesAreExplained) {
  const std::vector<std::pair<Transforms, std::string>> cases{
      {{.filter = {.users = {"anne"}}},
       "filter.users: found 'anne', expected one of the trace's users: 'ann', 'bob'; did you mean "
       "'ann'?"},
      {{.filter = {.teams = {"lab"}}}, "but it has none"},
      {{.from = kHour}, "leave no job"},
      {{.from = kHour, .to = kHour}, "to: found 3600, expected a time after 'from'"},
      {{.limit = 0}, "limit: found 0"},
      {{.sample = 1.5}, "sample: found 1.5"},
      {{.speed = 0}, "speed: found 0"},
      {{.speed = 1e-12}, "within the limit of 10000000000 s"},
      {{.copies = 0.5}, "copies: found 0.5"},
      {{.copies = 1e30}, "at most the limit of 50000000"}};
  for (const auto& bad : cases)
    EXPECT_THAT(input_error_of([&] { transform(mixed(), bad.first, 1); }), HasSubstr(bad.second));
}

}  // namespace
}  // namespace berth
