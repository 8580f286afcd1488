#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"
#include "workloads/formats/plain_table.hpp"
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

TEST(Plain, DayNumbersNeedTheirUnit) {
  const std::string rows = ",duration,cpu\n45306.375,1,1\n45307.5,1,1\n";
  EXPECT_THAT(input_error_of([&] { trace_of("submit" + rows); }),
              HasSubstr("name the column submit_days"));
  const Trace dated = trace_of("submit_days" + rows);
  EXPECT_EQ(dated.origin, kNewYear2024 + 14 * kDay + 9 * kHour);
  EXPECT_EQ(dated.workload.jobs()[1].submit, 27 * kHour);
  EXPECT_EQ(trace_of("submit_s" + rows).workload.jobs()[0].submit, 45'306'375);
  EXPECT_THAT(trace_of("submit" + rows + "0,1,1\n").warnings, ElementsAre());
}

TEST(Plain, AbsurdAmountsNeedTheirUnit) {
  const NamedFiles cases{
      {"cpu,mem\n0,1,4,16000\n0,1,4,512\n", "t.txt:2: column 'mem' states no unit, and 1 of its 2"},
      {"cpu,mem\n0,1,4,17179869184\n", "name the column memory_mib"},
      {"gpu,vram\n0,1,1,16384\n", "name the column gpu_memory_mib"},
      {"gpu,max_rss\n0,1,1,2000000\n", "name the column peak_memory_used_mib"},
      {"gpu,cpu\n0,1,1,4000\n0,1,1,8000\n", "name the column cpu_milli"},
      {"gpu,cpu\n0,1,1,4000\n", "name the column cpu_milli"},
      {"gpu,cpu\n0,1,8,4000\n0,1,4,2000\n0,1,1,500\n", "name the column cpu_milli"},
      {"gpu,cpu,mem\n0,1,4,32,2048\n0,1,8,64,4096\n0,1,1,8,1024\n", "name the column memory_mib"},
      {"gpu,cpu\n0,1,500,4\n0,1,1000,8\n", "name the column gpu_milli"},
      {"gpu\n0,86400000,1\n0,36000000,1\n", "name the column duration_ms"},
      {"gpu\n1704067200000,1,1\n", "name the column submit_ms"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(input_error_of([&] { trace_of("submit,duration," + bad.first); }),
                HasSubstr(bad.second));
  }
  // A stated unit, a large job, and one odd row among many.
  std::string many = "cpu,mem\n0,1,1,9000\n";
  for (int row = 0; row < 10; ++row) many += "0,1,1,4\n";
  for (const std::string& rows : {std::string("cpu,mem_gib\n0,1,4,16000\n"),
                                  {"cpu,mem\n0,1,4,16000GiB\n"},
                                  {"gpu,mem\n0,1,512,64000\n"},
                                  {"cpu,mem\n0,1,32,3072\n"},
                                  {"cpu,mem\n0,1,32,3072\n0,1,32,8192\n0,1,4,16\n0,1,4,64\n"},
                                  many})
    EXPECT_THAT(trace_of("submit,duration," + rows).warnings, ElementsAre()) << rows;
}

TEST(Plain, AColumnSettlesDayAndMonth) {
  const auto last_submit = [](const std::string& rows) {
    return trace_of("gpu,duration,submit,end\n" + rows).workload.jobs().back().submit;
  };
  EXPECT_EQ(last_submit("1,1,14/03/2024 09:00,\n1,1,02/04/2024 09:00,\n"), 19 * kDay);
  EXPECT_EQ(last_submit("1,1,3/14/2024 9:00,\n1,1,4/2/2024 9:00,\n"), 19 * kDay);
  EXPECT_EQ(last_submit("1,1,3/14/24 9:00,\n1,1,4/2/24 9:00,\n"), 19 * kDay);
  EXPECT_EQ(last_submit("1,1,01/03/2024,13/03/2024\n1,1,02/03/2024,\n"), kDay);
  std::string early;  // longer than the head of a file
  for (int row = 0; row < 5000; ++row) early += "1,1,01/03/2024,\n";
  EXPECT_EQ(last_submit(early + "1,1,13/03/2024,\n"), 12 * kDay);

  EXPECT_THAT(input_error_of([&] { last_submit(early); }),
              HasSubstr("no other date in the table shows which of them comes first"));
  EXPECT_THAT(input_error_of([&] { last_submit("1,1,01/13/2024,\n1,1,14/01/2024,\n"); }),
              HasSubstr(":3: column 'submit': found '14/01/2024', expected day and month in the "
                        "order of '01/13/2024' on line 2"));
}

TEST(Plain, DatesAreInTheScenariosZone) {
  const Trace trace = trace_of("submit,duration,gpu\n2024-03-31 01:30,1,1\n2024-03-31 03:30,1,1\n",
                               {.time_zone = "Europe/Berlin"});
  EXPECT_EQ(trace.workload.jobs()[1].submit, kHour);
}

TEST(Plain, SpellingsOfOneNameAreOne) {
  const Trace trace = trace_of(
      "submit,duration,gpu,status,user\n0,1,1,failed,a b\n0,1,1,FAILED,a\u00a0b\n0,1,1,ok,a "
      "b\u00a0\n");
  EXPECT_EQ(trace.workload.users.size(), 2);
  EXPECT_EQ(trace.workload.statuses.size(), 3);
  EXPECT_EQ(trace.workload.statuses[trace.workload.jobs()[1].recorded.status], "failed");
  EXPECT_EQ(trace.workload.statuses[trace.workload.jobs()[2].recorded.status], "ok");
}

TEST(Plain, MissingAmountsAreAudited) {
  const Trace trace = trace_of("submit,duration,gpu,cpu\n0,1,,4\n0,1,#N/A,4\n0,1,NaN,NaN\n");
  EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"missing_amount", 2}}));
  EXPECT_THAT(trace.warnings, ElementsAre(HasSubstr("t.txt:3: repaired 2 rows")));
}

TEST(Plain, AWaitCountsFromEligibility) {
  const Trace trace = trace_of(
      "job,submit_time,eligible,wait_time,run_time,gpus_req,wallclock_req,queue,qos,exclusive\n"
      "a,0,,30,600,2,3600,gpu,high,yes\nb,10,50,90,600,4,,,,\nc,10,5,-1,1,1,,,,\n");
  const Workload& workload = trace.workload;
  const auto jobs = workload.jobs();
  EXPECT_THAT(trace.warnings, ElementsAre());
  EXPECT_EQ(jobs[0].recorded.start, 30 * kSecond);
  EXPECT_EQ(jobs[0].time_limit, kHour);
  EXPECT_EQ(workload.partitions[jobs[0].partition] + workload.qos_levels[jobs[0].qos], "gpuhigh");
  EXPECT_TRUE(jobs[0].exclusive && !jobs[1].exclusive);
  EXPECT_EQ(tasks_of(trace, 1), "all 0/0/4");
  EXPECT_EQ(jobs[1].held, 40 * kSecond);
  EXPECT_EQ(jobs[1].recorded.start, 140 * kSecond);
  EXPECT_EQ(jobs[2].held, 0);
  EXPECT_EQ(jobs[2].recorded.start, std::nullopt);
}

TEST(Plain, ANodeCountHolds) {
  const Trace trace = trace_of(
      "submit,duration,nodes,instances,cpu,gpu,gpu_util\n"
      "0,1,2,,8,4,\n0,1,2,,9,3,150\n0,1,1,,8,16,\n0,1,2,2,1,1,\n0,1,2,8,1,1,\n0,1,,,1,1,\n0,1,gpu["
      "1-2],,1,1,\n");
  const std::vector<std::pair<std::string, bool>> expected{
      {"2 x 4/0/2", true},   {"1 x 5/0/2 + 1 x 4/0/1", true},
      {"1 x 8/0/16", false}, {"2 x 1/0/1", true},
      {"2 x 4/0/4", true},   {"all 1/0/1", false},
      {"all 1/0/1", false}};
  for (JobId job = 0; job < expected.size(); ++job)
    EXPECT_EQ(std::pair(tasks_of(trace, job), trace.workload.jobs()[job].one_per_node),
              expected[job]);
  EXPECT_EQ(trace.usage[1].of_task(0).gpu_percent, 100);
  EXPECT_EQ(trace.usage[1].of_task(1).gpu_percent, 50);
  EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"nodes_not_a_count", 1}}));
}

TEST(Plain, NrelsExportHasArraysAndMebibytes) {
  const Trace trace = trace_of(
      "job_id,wallclock_req,nodes_req,processors_req,gpus_req,mem_req,submit_time,run_time\n"
      "7,60.0,3,54,0,552000.0,0,5\n7,60.0,1,1,2,0.0,0,6\n");
  EXPECT_THAT(lives_of(trace), ElementsAre("7 at 0 for 5", "7#2 at 0 for 6"));
  EXPECT_EQ(tasks_of(trace), "3 x 18/184000/0");
}

TEST(Plain, RealTablesNeedNoMapping) {
  SKIP_WITHOUT_REAL_DATA();
  const Trace eagle = read_trace({.path = real_data("sites/eagle.csv")});
  EXPECT_EQ(eagle.workload.jobs().size(), 1000);
  EXPECT_EQ(tasks_of(eagle), "10 x 1/0/0");
  EXPECT_EQ(eagle.workload.jobs()[0].time_limit, 2 * kDay);
  EXPECT_TRUE(
      std::ranges::all_of(eagle.workload.jobs(), [](const Job& job) { return job.held == 0; }));

  const Trace theta = read_trace({.path = real_data("sites/thetagpu.csv.gz")});
  const Job& job = theta.workload.jobs()[0];
  EXPECT_EQ(theta.workload.jobs().size(), 22'606);
  EXPECT_EQ(job.recorded.start, job.submit + 5 * kSecond);
  EXPECT_EQ(job.time_limit, kHour);
  EXPECT_EQ(theta.workload.statuses[job.recorded.status], "Pass");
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

TEST(Plain, JobsThatHadNotEndedGoByTheirState) {
  const Trace trace = trace_of(
      "job,submit,eligible,start,elapsed,gpu,state\n"
      "a,0,,0,00:01:40,1,COMPLETED\nb,10,,,00:00:00,1,PENDING\nc,10,,900,0,1,PD\nd,10,,,,1,Q\n"
      "e,10,,20,,1,R\nf,10,,40,,1,S\ng,10,9000,,0,1,PD\n");
  EXPECT_THAT(lives_of(trace),
              ElementsAre("a at 0 for 100", "b at 10 for about 100", "c at 10 for about 100",
                          "d at 10 for about 100", "e at 10 for 80", "f at 10 for 60"));
  EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"not_eligible", 1}}));
}

TEST(Plain, ABadCellThatAJobCanDoWithoutIsAudited) {
  for (const auto& [column, cell] : NamedFiles{{"wait", "-5"},
                                               {"wall_time", "1:30"},
                                               {"eligible", "1"},
                                               {"nodes", "2-4"},
                                               {"exclusive", "user"}}) {
    const Trace trace = trace_of(
        fmt::format("submit,duration,gpu,{}\n2024-01-01 00:00,60,1,{}\n2024-01-01 00:01,60,1,\n",
                    column, cell));
    EXPECT_THAT(lives_of(trace), ElementsAre("0 at 0 for 60", "1 at 60 for 60")) << column;
    EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"unreadable_cell", 1}})) << column;
  }
}

}  // namespace
}  // namespace berth
