#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"
#include "workloads/formats/plain_columns.hpp"
#include "workloads/trace.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Plain, EveryFieldReachesTheModel) {
  const Trace trace = trace_of(
      "job,submit,duration,start,instances,cpu,memory,disk,gpu,gpu_memory,rdma,gpu_models,labels,"
      "app,role,user,group,team,priority,max_per_node,time_limit,status,assigned_gpu_model,"
      "gpu_util,gpu_memory_used,peak_gpu_memory_used,cpu_used,memory_used,peak_memory_used,guess\n"
      "j,10,60,15,3,2,4,8,0.5,16,25,\"A100, V100\",zone=a|ssd=yes,a,r,u,g,t,-2,4,2h,ok,V100,"
      "40%,1,2,500m,3,4096MiB,70\n",
      {.estimate_column = "guess"});
  const Workload& workload = trace.workload;
  const Job& job = workload.jobs()[0];
  const Shape& shape = workload.shapes()[0];
  EXPECT_EQ(trace.format, "csv");
  EXPECT_THAT(trace.warnings, ElementsAre());
  EXPECT_THAT(lives_of(trace), ElementsAre("j at 10 for 60"));
  EXPECT_EQ(shape.request, (Resources{2000, 4096, 8192, 500, 25}));
  EXPECT_EQ(shape.gpu_memory, 16'384);
  EXPECT_EQ(workload.selectors[shape.gpu_models], "A100|V100");
  EXPECT_EQ(workload.selectors[shape.labels], "zone=a|ssd=yes");
  EXPECT_EQ(workload.tasks(job)[0], (Task{0, 3, 4}));
  EXPECT_EQ(workload.apps[job.app] + workload.roles[shape.role] + workload.users[job.user] +
                workload.groups[job.group] + workload.teams[job.team] +
                workload.statuses[job.recorded.status] + workload.selectors[job.recorded.gpu_model],
            "arugtokV100");
  EXPECT_EQ(job.priority, -2);
  EXPECT_EQ(job.time_limit, 2 * kHour);
  EXPECT_EQ(job.estimate, 70'000);
  EXPECT_EQ(job.recorded.end, 75'000);
  const auto& [busy, gpu_memory, peak_gpu_memory, cores, memory, peak_memory, host_cpu, by_task] =
      trace.usage[0];
  EXPECT_THAT((std::array{busy, gpu_memory, peak_gpu_memory, cores, memory, peak_memory}),
              ElementsAre(40, 1, 2, 0.5, 3, 4));
  EXPECT_EQ(plain_fields().size(), plain::kFieldCount);
}

TEST(Plain, NamesAndUnits) {
  const NamedFiles cases{
      {"submit,duration,gpu\n5,5400,2\n", "all 0/0/2"},
      {"Arrival;Run Time;Num GPUs;Cores;Mem\n5;01:30:00;0,5;1,5;2,5\n", "all 1.5/2560/0.5"},
      {"submit_ms,duration (h),cpu_milli,MemoryMiB\n5000,1.5,250,300\n", "all 0.25/300/0"},
      {"submit,runtime,cpu,memory_gb\n00:00:05,90 min,250m,1\n", "all 0.25/954/0"},
      {"submit,runtime,memory,cpu_percent\n5s,0 days 01:30:00,16GiB,80\n", "all 0/16384/0"},
      {"submit,start,end,ncpus,replicas\n5,100,5500,4,3\n", "3 x 4/0/0"}};
  for (const auto& [text, tasks] : cases) {
    const Trace trace = trace_of(text);
    EXPECT_THAT(lives_of(trace), ElementsAre("0 at 5 for 5400")) << text;
    EXPECT_EQ(tasks_of(trace), tasks) << text;
  }
}

TEST(Plain, DatesAndUnixTimesStartAtTheFirstSubmission) {
  for (const char* rows : {"7,2024-01-01 00:01:00,5,1\n8,2024-01-01T00:00:00Z,6,1\n",
                           "7,1704067260,5,1\n8,1704067200,6,1\n"}) {
    const Trace trace = trace_of(std::string("JobID,Submit,Elapsed,GPUs\n") + rows);
    EXPECT_EQ(trace.format, "csv");
    EXPECT_THAT(lives_of(trace), ElementsAre("7 at 60 for 5", "8 at 0 for 6"));
    EXPECT_EQ(trace.origin, 1'704'067'200 * kSecond);
  }
}

TEST(Plain, RowsOfOneNameAreAGang) {
  const Trace trace = trace_of(
      "name,submit,duration,role,instances,cpu,gpu,gpu_util\n"
      "a,0,9,ps,1,4,0,0\nb,1,9,,,1,1,\na,,,worker,3,1,2,80\n");
  EXPECT_THAT(lives_of(trace), ElementsAre("a at 0 for 9", "b at 1 for 9"));
  EXPECT_EQ(tasks_of(trace, 0), "1 x 4/0/0 + 3 x 1/0/2");
  EXPECT_EQ(tasks_of(trace, 1), "all 1/0/1");
  EXPECT_EQ(trace.workload.roles[trace.workload.shapes()[2].role], "worker");
  EXPECT_EQ(trace.usage[0].gpu_percent, 60);
  EXPECT_EQ(trace.usage[1].gpu_percent, std::nullopt);
}

TEST(Plain, ServicesAndBatchJobsMix) {
  EXPECT_THAT(
      lives_of(trace_of("job,submit,duration,deletion,preexisting,cpu\n"
                        "a,1,,9,,1\nb,2,,,no,1\nc,,,9,,1\nd,3,4,,TRUE,1\n")),
      ElementsAre("a at 1 until 9", "b at 2", "c from before until 9", "d from before for 4"));
}

TEST(Plain, WhatIsNotUsedIsSaid) {
  const Trace trace = trace_of("submit,duration,cpu,gups\n0,1,1,8\n0,,1,8\n");
  EXPECT_THAT(trace.warnings, ElementsAre(HasSubstr(":1: these columns are not used: 'gups'"),
                                          HasSubstr(":3: left out 1 row (no_duration)")));
}

TEST(Plain, DayNumbersAreSuspected) {
  const std::string text = "submit,duration,cpu\n45306.375,1,1\n";
  EXPECT_THAT(trace_of(text).warnings, ElementsAre(HasSubstr("spreadsheet's day numbers")));
  EXPECT_THAT(trace_of(text + "0,1,1\n").warnings, ElementsAre());
}

TEST(Plain, MappingReplacesTheUsualNames) {
  const ScratchFolder folder;
  folder.write("other.csv", "submit,duration,gpu\n0,1,1\n");
  folder.write("log.csv", "Title\nJobName,id,in,took_min,mem,gpu,cpu\nx,1,5,2,2000,50,3\n");
  const Trace trace = read_trace({.path = folder.path(),
                                  .columns = {{"job", "JobName"},
                                              {"submit", "in"},
                                              {"duration", "took_min"},
                                              {"memory", "mem", "MB"},
                                              {"gpu", "gpu", "percent"},
                                              {"priority", "cpu"}}});
  EXPECT_THAT(lives_of(trace), ElementsAre("x at 5 for 120"));
  EXPECT_EQ(tasks_of(trace), "all 0/1907/0.5");
}

TEST(Plain, BadMappingsAreExplained) {
  const std::vector<std::pair<TraceSource, std::string>> cases{
      {{.columns = {{"memroy", "size"}}}, "did you mean 'memory'?"},
      {{.columns = {{"memory", "size", "cores"}}},
       "columns.memory.unit: found 'cores', expected one of 'GiB'"},
      {{.columns = {{"memory", "sizes"}}},
       ":1: no column 'sizes' in the header; did you mean 'size'?"},
      {{.columns = {{"user", "size"}}}, "expected also a resource"},
      {{.format = "swf", .columns = {{"memory", "size"}}}, "found the format 'swf' with a mapping"},
      {{}, "map them with workload.columns"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(input_error_of([&] { trace_of("submit,duration,size\n0,1,1\n", bad.first); }),
                HasSubstr(bad.second));
  }
}

TEST(Plain, BadRowsAreErrors) {
  const NamedFiles cases{
      {"a,,1,1,\n", "column 'submit': found nothing, expected a time"},
      {"Total,0,1,1,\n", "remove the row if it sums the others"},
      {"a,-1,1,1,\n", "found '-1', expected a number of seconds, 0 or more"},
      {"a,0,01:30,1,\n", "found '01:30', expected hours, minutes and seconds"},
      {"a,0,1,4 lbs,\n", "found '4 lbs', expected a number, alone or with one of the units"},
      {"a,01/02/2024,1,1,\n", "write it as YYYY-MM-DD"},
      {"a,2024-13-45,1,1,\n", "expected a date such as"},
      {"a,2024-01-01,1,1,\nb,7,1,1,\n", ":3: column 'submit': found '7', expected a date"},
      {"a,0,1,1,\na,5,1,1,\n", ":3: column 'submit': found '5', expected the same as on line 2"},
      {"a,0,1,1,9\n", "column 'deletion': found '9', expected nothing"},
      {"a,5,,1,4\n", "found '4', expected a time no earlier than 5"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(input_error_of([&] { trace_of("job,submit,duration,mem,deletion\n" + bad.first); }),
                HasSubstr(bad.second));
  }
  EXPECT_THAT(input_error_of([] { trace_of("submit,start,end,blocked_by,cpu_milli\n0,0,1,,1\n"); }),
              HasSubstr("found the jobs.csv of a run"));
}

}  // namespace
}  // namespace berth
