#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/run/figures.hpp"
#include "analysis/trace/demand.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

using ::testing::ElementsAre;
using Inputs = berth::testing::Setup;

TEST(Distribution, PercentilesAreNearestRank) {
  const TimeStats stats =
      stats_of({9000, 0, 3000, 1000, 8000, 2000, 7000, 4000, 6000, 5000, 21'000});
  EXPECT_EQ(stats.count, 11);
  EXPECT_EQ(stats.mean, 6);
  EXPECT_EQ(stats.p50, 5);  // element 6 of 11
  EXPECT_EQ(stats.p90, 9);  // element 10
  EXPECT_EQ(stats.p99, 21);
  EXPECT_EQ(stats.max, 21);
  EXPECT_DOUBLE_EQ(stats.zero_share, 1.0 / 11);
  EXPECT_EQ(stats_of({2000, 1000}).p50, 1);
}

TEST(Distribution, KsDistanceIsTheWidestGap) {
  EXPECT_EQ(ks_distance(cumulative_counts({0, 0, 0, 9}), cumulative_counts({0, 9})), 0.25);
  EXPECT_EQ(ks_distance(cumulative_counts({1, 2}), cumulative_counts({3})), 1);
  EXPECT_EQ(ks_distance(cumulative_counts({1}), cumulative_counts({})), std::nullopt);
}

TEST(StepCurve, CountsAreTakenAfterEachInstant) {
  const StepCurve running = count_over_time({0, 5, 5, 8}, {5, 5, 10});
  EXPECT_THAT(running, ElementsAre(Step{0, 1}, Step{5, 1}, Step{8, 2}, Step{10, 1}));
  EXPECT_EQ(peak_of(running), 2);
  EXPECT_DOUBLE_EQ(mean_gap(running, {{0, 2}}), 0.8);
}

TEST(RunFigures, LeavePreexistingAndUnstartedJobsOutOfWaits) {
  Inputs setup;
  setup.fleet.add_pool({.gpus = 2}, 1);
  const Shape gpu{.request = {.gpu = kWholeGpu}};
  setup.add({.deletion = kHour, .preexisting = true}, gpu, 2);
  setup.add({.duration = 3 * kHour, .role = setup.workload.roles.intern("train")}, gpu);
  setup.add({.deletion = kHour / 2}, gpu);
  const RunFigures figures = figures_of({setup.workload, setup.fleet, setup.run(), {}});
  EXPECT_EQ(figures.all.wait.count, 1);
  EXPECT_EQ(figures.all.wait.mean, 3600);
  EXPECT_EQ(figures.all.jct.mean, 4 * 3600);
  EXPECT_EQ(figures.all.never_started, 1);
  EXPECT_EQ(figures.all.gpu_hours.served, 5);
  EXPECT_EQ(figures.waiting_total, 1.5 * 3600);
  EXPECT_EQ(figures.allocation.gpu.value_or(Allocation{}).mean, 5.0 / 8);
  EXPECT_FALSE(figures.allocation.cpu);
  ASSERT_EQ(figures.roles.size(), 1);
  EXPECT_EQ(figures.roles[0].gpu_hours.served, 3);
}

TEST(Overload, ServicesCountAtTheirPeakOnTheNodesOfTheirRole) {
  Inputs setup;
  setup.fleet.add_pool({.cpu = 4 * kCore, .accepts = {"CN"}}, 1);
  setup.fleet.add_pool({.cpu = 99 * kCore, .accepts = {"HN"}}, 1);
  const Shape shape{.request = {.cpu = 3 * kCore}, .role = setup.workload.roles.intern("CN")};
  setup.add({.submit = 0, .deletion = 10}, shape);
  setup.add({.submit = 10, .deletion = 20}, shape);
  EXPECT_TRUE(find_overloads(setup.workload, setup.fleet).empty());
  setup.add({.submit = 19}, shape);
  const std::vector<Overload> found = find_overloads(setup.workload, setup.fleet);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].selectors.value_or(Shape{}).role, shape.role);
  EXPECT_EQ(found[0].demand, 6 * kCore);
  EXPECT_EQ(found[0].capacity, 4 * kCore);
}

TEST(Overload, JobsCountAgainstTheGpuModelsThatTheyAccept) {
  Inputs setup;
  for (const char* model : {"A10", "T4"}) setup.fleet.add_pool({.gpus = 1, .gpu_model = model}, 1);
  setup.fleet.add_pool({.gpus = 8, .gpu_model = "A100"}, 1);
  const auto add = [&](std::string_view models, Time duration) {
    const NameId selector = setup.workload.selectors.intern(models);
    for (const Time submit : {0, 100})
      setup.add({.submit = submit, .duration = duration},
                {.request = {.gpu = kWholeGpu}, .gpu_models = selector});
    return selector;
  };
  add("A10", 90);
  add("T4", 90);
  EXPECT_TRUE(find_overloads(setup.workload, setup.fleet).empty());
  const NameId either = add("A10|T4", 30);
  const std::vector<Overload> found = find_overloads(setup.workload, setup.fleet);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].selectors.value_or(Shape{}).gpu_models, either);
  EXPECT_EQ(found[0].demand, 2100);
  EXPECT_EQ(found[0].capacity, 2000);
}

TEST(Overload, BatchJobsCountOnAverage) {
  Inputs setup;
  setup.fleet.add_pool({.gpus = 2}, 1);
  const Shape gpu{.request = {.gpu = kWholeGpu}};
  setup.add({.submit = 0, .duration = 10}, gpu, 8);
  setup.add({.submit = 100, .duration = 10}, gpu);
  EXPECT_TRUE(find_overloads(setup.workload, setup.fleet).empty());
  setup.add({.submit = 50, .duration = 40}, gpu, 4);
  const std::vector<Overload> found = find_overloads(setup.workload, setup.fleet);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].demand, 2400);
  EXPECT_FALSE(found[0].is_peak);
}

}  // namespace
}  // namespace berth
