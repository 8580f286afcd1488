#include <algorithm>

#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string swf(const std::string& first_14) { return first_14 + " -1 -1 -1 -1\n"; }

TEST(Swf, FieldsBecomeAJobOfTotals) {
  const Trace trace = trace_of("; UnixStartTime: 1704067200\n; TimeZone: -3600\n" +
                               swf("  7\t100 20 50 4 25 1024 8 60 2048 1 3 5 9") + "; more\n\n" +
                               swf("8 130 -1 0 -1 -1.00 -1 2 -1 -1 5 -1 -1 -1"));
  const Workload& workload = trace.workload;
  const Job& job = workload.jobs()[0];
  EXPECT_EQ(trace.format, "swf");
  EXPECT_EQ(trace.origin, kNewYear2024 - kHour);
  EXPECT_THAT(lives_of(trace), ElementsAre("7 at 100 for 50", "8 at 130 for 0"));
  EXPECT_EQ(tasks_of(trace, 0), "all 4/8/0");
  EXPECT_EQ(tasks_of(trace, 1), "all 2/0/0");
  EXPECT_EQ(job.time_limit, 60'000);
  EXPECT_EQ(job.recorded.start, 120'000);
  EXPECT_EQ(job.recorded.end, 170'000);
  EXPECT_EQ(workload.users[job.user] + workload.teams[job.team] + workload.groups[job.group],
            "359");
  EXPECT_EQ(workload.statuses[workload.jobs()[1].recorded.status], "cancelled");
  EXPECT_EQ(trace.usage[0].cores, 2);
  EXPECT_EQ(trace.usage[0].memory_gib, 4.0F / 1024);
}

TEST(Swf, LinesOfAnyLengthAreCutAlike) {
  for (std::size_t padding = 1; padding < 140; ++padding) {
    const std::string line = "12" + std::string(padding, ' ') + swf("345 0 67 1 0 0 1 1 1 1 1 1 1");
    EXPECT_THAT(lives_of(trace_of(line)), ElementsAre("12 at 345 for 67")) << padding;
  }
}

TEST(Swf, UnusableLinesAreAudited) {
  const Trace trace = trace_of(
      swf("1 0 0 9 1 -1 -1 1 -1 -1 1 1 1 -1") + swf("1 0 0 4 1 -1 -1 1 -1 -1 2 1 1 -1") +
      swf("2 0 5 -1 -1 -1 -1 1 -1 -1 5 1 1 -1") + swf("3 0 0 9 -1 -1 -1 -1 -1 -1 1 1 1 -1") +
      swf("4 -1 0 9 1 -1 -1 1 -1 -1 1 1 1 -1") + swf("5 3 0 4 1 -1 -1 1 -1 -1 2 1 1 -1"));
  EXPECT_THAT(lives_of(trace), ElementsAre("1 at 0 for 9", "5 at 3 for 4"));
  EXPECT_EQ(
      trace.audit.left_out,
      (Audit::ByCause{
          {"never_started", 1}, {"no_processors", 1}, {"no_submit_time", 1}, {"partial_run", 1}}));
}

TEST(Swf, AJobIsHeldForItsPrecedingJobAndThinkTime) {
  const auto line = [](const char* first_4, const char* last_4) {
    return fmt::format("{} 1 -1 -1 1 -1 -1 1 1 1 -1 {}\n", first_4, last_4);
  };
  const Trace trace = trace_of(line("1 0 5 10", "3 -1 -1 -1") + line("2 1 30 10", "3 4 1 7") +
                               line("3 2 -1 10", "-1 -1 2 -1") + line("4 3 0 10", "-1 -1 3 1") +
                               line("5 90 0 10", "-1 -1 1 5") + line("6 90 0 10", "-1 -1 77 5"));
  const Workload& all = trace.workload;
  EXPECT_THAT(lives_of(trace),
              ElementsAre("1 at 0 for 10", "2 at 1 held 21 for 10", "3 at 2 held 39 for 10",
                          "4 at 3 held 49 for 10", "5 at 90 for 10", "6 at 90 for 10"));
  EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"starts_before_preceding_job", 1}}));
  EXPECT_EQ(all.partitions[all.jobs()[0].partition] + all.partitions[all.jobs()[1].partition] +
                all.qos_levels[all.jobs()[1].qos],
            "343");
}

TEST(Swf, RealLog) {
  SKIP_WITHOUT_REAL_DATA();
  const Trace trace = read_trace({real_data("swf/RICC-2010-2.swf.gz")});
  const auto count = [&](auto wanted) {
    return std::ranges::count_if(trace.workload.jobs(), wanted);
  };
  const auto cancelled = trace.workload.statuses.find("cancelled");
  EXPECT_EQ(trace.workload.jobs().size(), 447'794);
  EXPECT_THAT(trace.warnings, ElementsAre());
  EXPECT_EQ(trace.origin, 1'272'639'895 * kSecond + 9 * kHour);
  EXPECT_EQ(count([&](const Job& job) { return job.recorded.status == cancelled; }), 16'245);
  EXPECT_EQ(count([](const Job& job) { return job.duration == 0; }), 10);
  EXPECT_EQ(count([](const Job& job) { return job.time_limit && job.duration > job.time_limit; }),
            7'092);
}

TEST(Swf, BadInputIsExplained) {
  const std::string job = swf("1 0 0 9 1 -1 -1 1 -1 -1 1 1 1 -1");
  const NamedFiles cases{
      {job + "2 0 0\n", ":2: found too few fields in '2 0 0', expected 18"},
      {job + swf("2 0 0 9 1 -1 -1 1 -1 -1 1 1 1 -1 4 4"), ":2: found too many fields"},
      {job + swf("2 0 0 -7 1 -1 -1 1 -1 -1 1 1 1 -1"), ":2: column '4, run time': found '-7'"}};
  for (const auto& bad : cases)
    EXPECT_THAT(input_error_of([&] { trace_of(bad.first); }), HasSubstr(bad.second));
  EXPECT_THAT(input_error_of([&] { trace_of(job, {.estimate_column = "guess"}); }),
              HasSubstr("cannot take estimates from column 'guess'"));
}

}  // namespace
}  // namespace berth
