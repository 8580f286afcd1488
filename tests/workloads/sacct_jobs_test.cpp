// What takes several rows of sacct, or the dates of one, to get right.
#include <algorithm>

#include <gmock/gmock.h>

#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// "@MM" stands for that minute of 2024.
Trace sacct_log(std::string text, const TraceSource& source = {}) {
  for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@'))
    text.replace(at, 3, fmt::format("2024-01-01T00:{}:00", text.substr(at + 1, 2)));
  return trace_of(text, source);
}

TEST(SacctJobs, AJobIsHeldUntilItIsEligible) {
  const std::string text =
      "JobID|State|Submit|Eligible|Start|End|Partition|QOS|AllocTRES|ReqTRES\n"
      "1|COMPLETED|@01|@01|@01|@03|gpu|high|cpu=1|\n"
      "2|COMPLETED|@01|@03|@04|@05|gpu||cpu=1|\n"
      "3|COMPLETED|@01|@09|@05|@06|gpu||cpu=1|\n"
      "4|PENDING|@02|Unknown|Unknown|Unknown|gpu|||cpu=1\n"
      "5|PENDING|@02|@06|Unknown|Unknown|cpu,gpu|||cpu=1\n"
      "6|CANCELLED|@02|Unknown|None|@07|gpu|||cpu=1\n"
      "7|PENDING|@02|@30|Unknown|Unknown|gpu|||cpu=1\n";
  const Trace trace = sacct_log(text);
  const Workload& all = trace.workload;
  EXPECT_THAT(lives_of(trace),
              ElementsAre("1 at 0 for 120", "2 at 0 held 120 for 60", "3 at 0 held 240 for 60",
                          "5 at 60 held 240 for about 60"));
  EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"never_started", 1}, {"not_eligible", 2}}));
  EXPECT_EQ(all.qos_levels[all.jobs()[0].qos], "high");
  EXPECT_EQ(all.partitions[all.jobs()[3].partition], "cpu");
  EXPECT_EQ(lives_of(sacct_log(text, {.purpose = Purpose::analysis})).back(), "6 at 60 held 300");
}

TEST(SacctJobs, APendingJobRunsAsLongAsTheMostSimilarDid) {
  std::string text = "JobID|State|Submit|ElapsedRaw|NCPUS|User|JobName|TimelimitRaw\n";
  int id = 0;
  for (const char* row :
       {"COMPLETED|@00|10|1|a|x|9", "COMPLETED|@00|20|1|a|x|9", "COMPLETED|@00|90|1|a|x|9",
        "FAILED|@00|200|1|a|y|8", "TIMEOUT|@00|420|1|b|z|7", "PENDING|@00|0|1|a|x|9",
        "PENDING|@00|0|1|a|y|2", "PENDING|@00|0|1|a|w|8", "PENDING|@00|0|1|c|w|7",
        "PENDING|@00|0|1|b|w|60", "PENDING|@00|0|1|c|w|60"})
    text += fmt::format("{}|{}\n", ++id, row);
  const Trace trace = sacct_log(text);
  std::vector<Time> estimates;
  for (const Job& job : trace.workload.jobs()) {
    if (job.duration_is_estimated) estimates.push_back(job.duration.value_or(0) / kSecond);
  }
  EXPECT_THAT(estimates, ElementsAre(20, 120, 200, 420, 420, 90));

  const std::string alone = "JobID|State|Submit|ElapsedRaw|NCPUS|Timelimit\n1|PENDING|@00|0|1|";
  EXPECT_THAT(lives_of(sacct_log(alone + "10:00")), ElementsAre("1 at 0 for about 600"));
  EXPECT_THAT(input_error_of([&] { sacct_log(alone); }), HasSubstr("found only pending jobs"));
}

TEST(SacctJobs, APendingJobAsksForWhatItWouldBeGiven) {
  const Trace trace = sacct_log(
      "JobID|State|Submit|Start|ElapsedRaw|AllocTRES|ReqTRES\n"
      "1|COMPLETED|@00|@00|5|cpu=64,node=1|cpu=64,mem=500G,node=1\n"
      "2|PENDING|@00|Unknown|0||cpu=8,mem=500G,node=1\n"
      "3|PENDING|@00|Unknown|0||cpu=256,mem=500G,node=1\n");
  EXPECT_EQ(tasks_of(trace, 1), "1 x 8/0/0");
  EXPECT_EQ(tasks_of(trace, 2), "all 256/0/0");
}

TEST(SacctJobs, CoresThatWereAddedForMemoryAreNoWholeNode) {
  const Trace trace = sacct_log(
      "JobID|Submit|ElapsedRaw|AllocTRES|ReqTRES\n"
      "1|@00|5|cpu=16,node=1|cpu=1,node=1\n2|@00|5|cpu=128,node=2|cpu=2,node=2\n");
  EXPECT_EQ(request_of(trace, 0), "1 x 16/0/0");
  EXPECT_EQ(request_of(trace, 1), "2 x 64/0/0 apart alone");
}

TEST(SacctJobs, ARangeStandsForEachOfItsTasks) {
  const std::string header = "JobID|State|Submit|ElapsedRaw|NCPUS\n";
  const Trace trace = sacct_log(header +
                                "9_7|COMPLETED|@00|5|1\n9_[1-5:2,10]|COMPLETED|@00|6|1\n"
                                "10_[0-99]|CANCELLED|@00|0|1\n11_[1,2,3...]|COMPLETED|@00|7|1\n"
                                "12_[1-4000000]|PENDING|@00|0|1\n");
  EXPECT_THAT(lives_of(trace),
              ElementsAre("9_7 at 0 for 5", "9_1 at 0 for 6", "9_3 at 0 for 6", "9_5 at 0 for 6",
                          "9_10 at 0 for 6", "11_1 at 0 for 7", "11_2 at 0 for 7"));
  EXPECT_EQ(trace.audit.left_out,
            (Audit::ByCause{{"never_started", 100}, {"too_many_array_tasks", 4'000'000}}));
  EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"array_cut_short", 1}}));
  EXPECT_THAT(input_error_of([&] { sacct_log(header + "9_[x]|COMPLETED|@00|5|1\n"); }),
              HasSubstr(":2: column 'JobID': found '9_[x]', expected an array's tasks"));
}

TEST(SacctJobs, JoinedExportsGiveEachRunOnceInEitherOrder) {
  const std::string header = "JobID|State|Submit|Start|End|ElapsedRaw|NCPUS\n";
  const std::string earlier = header +
                              "1|RUNNING|@00|@01|Unknown|60|1\n2|PENDING|@00|Unknown|Unknown|0|1\n"
                              "3_[1-2]|PENDING|@00|Unknown|Unknown|0|1\n"
                              "4|PENDING|@00|Unknown|Unknown|0|1\n5|RUNNING|@00|@01|Unknown|60|1\n";
  const std::string later =
      header +
      "1|COMPLETED|@00|@01|@04|180|1\n2|COMPLETED|@00|@04|@07|180|1\n"
      "3_1|COMPLETED|@00|@04|@07|180|1\n3_[2]|PENDING|@00|Unknown|Unknown|0|1\n"
      "4|CANCELLED|@00|None|@05|0|1\n5|RUNNING|@00|@01|Unknown|360|1\n";
  for (const std::string& text : {earlier + later, later + earlier}) {
    const Trace trace = sacct_log(text);
    EXPECT_THAT(lives_of(trace), ::testing::UnorderedElementsAre(
                                     "1 at 0 for 180", "2 at 0 for 180", "3_1 at 0 for 180",
                                     "3_2 at 0 for about 180", "5 at 0 for 360"));
    EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"listed_again", 6}, {"never_started", 1}}));
  }
  EXPECT_THAT(lives_of(sacct_log(
                  header + "1|REQUEUED|@00|@00|@02|120|1\n1|PENDING|@00|Unknown|Unknown|0|1\n")),
              ElementsAre("1 at 0 for 120", "1#2 at 0 held 120 for about 120"));
}

TEST(SacctJobs, AHeterogeneousJobIsOneGang) {
  const Trace trace = sacct_log(
      "JobID|Submit|Start|End|Partition|NodeList|AllocTRES\n"
      "2+0|@00|@01|@02|gpu|g[1-2]|cpu=8,gres/gpu=4,node=2\n2+1|@00|@01|@03|cpu|c1|cpu=9,node=1\n"
      "2+0|@04|@05|@06|gpu|g1|cpu=1,node=1\n2+1|@04|@05|@06|gpu|g1|cpu=2,node=1\n");
  const Workload& all = trace.workload;
  EXPECT_THAT(lives_of(trace), ElementsAre("2 at 0 for 120", "2#2 at 240 for 60"));
  EXPECT_EQ(request_of(trace, 0), "2 x 4/0/2 + 1 x 9/0/0 apart");
  EXPECT_EQ(request_of(trace, 1), "1 x 1/0/0 + 1 x 2/0/0");
  EXPECT_EQ(all.roles[all.shapes()[all.tasks(all.jobs()[0])[1].shape].role], "cpu");
}

TEST(SacctJobs, ShardsAreSharesOfWhatANodeWasSeenToHold) {
  const std::string text =
      "JobID|Submit|Start|End|NodeList|AllocTRES\n"
      "1|@00|@00|@05|g1|cpu=1,gres/shard=2,node=1\n2|@00|@00|@05|g1|cpu=1,gres/shard=4,node=1\n"
      "3|@00|@01|@05|g1|cpu=1,gres/shard:a40=4,gres/shard=4,node=1\n"
      "4|@00|@05|@06|g1|cpu=1,gres/shard=1,node=1\n5|@00|@06|@07|g1|cpu=1,gres/gpu=2,node=1\n";
  const Trace guessed = sacct_log(text);
  EXPECT_EQ(tasks_of(guessed), "1 x 1/0/0.4");
  EXPECT_THAT(guessed.warnings, ElementsAre(HasSubstr("assumption: a GPU has 5 of gres/shard")));
  const Trace told = sacct_log(text, {.shards_per_gpu = 8});
  EXPECT_EQ(tasks_of(told), "1 x 1/0/0.25");
  EXPECT_THAT(told.warnings, IsEmpty());
}

TEST(SacctJobs, StepsGiveTheGpuUseOfTheirOwnRun) {
  const std::string steps =
      "1.batch|@00|@00|@10|||gres/gpumem=0,gres/gpuutil=0|16?\n"
      "1.0|@00|@05|@10||3|gres/gpumem=2G,gres/gpuutil=60|\n";
  const Trace trace = sacct_log(
      "JobID|Submit|Start|End|AllocTRES|NTasks|TRESUsageInAve|MaxRSS\n"
      "1|@00|@00|@10|cpu=2,gres/gpu=3,node=2|||\n" +
      steps + steps +
      "1|@10|@10|@20|cpu=2,gres/gpu=1,node=1|||\n1.batch|@10|@10|@20||1|gres/gpuutil=25|1G\n"
      "2|@10|@10|@20|cpu=2,node=1|||\n2.batch|@10|@10|@20||1|gres/gpuutil=0|1G\n");
  EXPECT_EQ(trace.usage[0].of_task(0).gpu_percent, 60);
  EXPECT_EQ(trace.usage[0].of_task(1).gpu_percent, 30);
  EXPECT_EQ(trace.usage[0].of_task(1).peak_gpu_memory_gib, 2);
  EXPECT_EQ(trace.usage[0].peak_memory_gib, std::nullopt);
  EXPECT_EQ(trace.usage[1].gpu_percent, 25);
  EXPECT_EQ(trace.usage[2].gpu_percent, std::nullopt);
}

std::vector<Time> minutes_waited(const Trace& trace) {
  std::vector<Time> waits;
  for (const Job& job : trace.workload.jobs())
    waits.push_back((job.recorded.start.value_or(0) - job.eligible()) / kMinute);
  return waits;
}

// Each row has the times of day of the submission, the start and the end, and then Elapsed.
std::string on_day(const char* day, const std::vector<std::array<const char*, 4>>& rows,
                   const char* zone = "") {
  std::string text = "JobID|Submit|Start|End|Elapsed|AllocTRES\n";
  for (int id = 0; const auto& [submit, start, end, elapsed] : rows) {
    text += fmt::format("{0}|{1}T{3}:00{2}|{1}T{4}:00{2}|{1}T{5}:00{2}|{6}:00|cpu=1\n", ++id, day,
                        zone, submit, start, end, elapsed);
  }
  return text;
}

TEST(TimeZones, ClocksThatGoForward) {
  const std::vector<std::array<const char*, 4>> rows{{"01:55", "03:05", "04:05", "01:00"},
                                                     {"01:00", "01:30", "03:30", "01:00"}};
  const std::string text = on_day("2025-03-30", rows);
  const Trace trace = trace_of(text, {.time_zone = "Europe/Berlin"});
  EXPECT_THAT(minutes_waited(trace), ElementsAre(10, 30));
  EXPECT_THAT(trace.warnings, IsEmpty());
  EXPECT_EQ(trace.origin, trace_of(text).origin);
  EXPECT_THAT(trace_of(text).warnings, ElementsAre(HasSubstr("t.txt:3: the job's start and end")));
  EXPECT_THAT(trace_of(text, {.time_zone = "Asia/Tokyo"}).warnings,
              ElementsAre(HasSubstr("check that workload.time_zone")));
  for (const char* zone : {"Z", "+01:00", " CET"}) {
    EXPECT_THAT(
        minutes_waited(trace_of(on_day("2025-03-30", rows, zone), {.time_zone = "Europe/Berlin"})),
        ElementsAre(70, 30));
  }
}

TEST(TimeZones, TheRepeatedHourIsSettledByOrderAndRunTime) {
  const Trace trace = trace_of(on_day("2025-11-02", {{"00:50", "01:10", "01:20", "00:10"},
                                                     {"01:50", "01:10", "01:20", "00:10"},
                                                     {"00:50", "01:40", "01:10", "00:30"},
                                                     {"00:50", "01:10", "02:10", "01:00"},
                                                     {"00:50", "01:10", "02:10", "02:00"}}),
                               {.time_zone = "America/New_York"});
  EXPECT_THAT(minutes_waited(trace), ElementsAre(20, 20, 50, 80, 20));
  EXPECT_THAT(trace.warnings, IsEmpty());
}

TEST(TimeZones, ASuspensionIsNoChangeOfTheClocks) {
  EXPECT_THAT(trace_of(on_day("2025-03-03", {{"10:00", "10:00", "12:00", "01:00"}})).warnings,
              IsEmpty());
  const Trace trace = trace_of(
      "JobID|Submit|Start|End|Suspended|AllocTRES\n"
      "1|2025-03-03T01:00:00|2025-03-03T01:00:00|2025-03-03T04:00:00|01:00:00|cpu=1\n");
  EXPECT_THAT(lives_of(trace), ElementsAre("1 at 0 for 7200"));
}

TEST(TimeZones, EveryReaderOfDatesTakesTheZone) {
  const std::string times = "2025-03-30 01:00:00,2025-03-30 01:30:00,2025-03-30 03:30:00";
  for (const std::string& text :
       {"job_id,user,vc,gpu_num,cpu_num,state,submit_time,start_time,end_time\n1,u,v,1,1,X," +
            times,
        "job,gpu,submit,start,end\n1,1," + times,
        std::string(
            R"([{"jobid": "1", "num_gpus": 1, "submitted_time": "2025-03-30 01:00:00", "attempts": [
          {"start_time": "2025-03-30 01:30:00", "end_time": "2025-03-30 03:30:00"}]}])")}) {
    EXPECT_THAT(lives_of(trace_of(text, {.time_zone = "Europe/Berlin"})),
                ElementsAre("1 at 0 for 3600"))
        << text;
  }
  EXPECT_THAT(lives_of(trace_of("timestamp,duration,num_gpus,cluster\n2025-03-30 01:00:00,1,1,a\n"
                                "2025-03-30 03:00:00,1,1,a\n",
                                {.time_zone = "Europe/Berlin"})),
              Contains("1 at 3600 for 1"));
  for (const char* name : {"Europe/Berlim", "BST", "", "Europe/Berlín"}) {
    EXPECT_THAT(
        input_error_of([&] { trace_of("job,gpu,submit,duration\n1,1,0,1", {.time_zone = name}); }),
        HasSubstr("expected a zone of the IANA database"));
  }
}

TEST(SacctJobs, AJobThatSharedANodeIsNotExclusive) {
  std::string text = "JobID|State|Submit|Start|End|Elapsed|NodeList|AllocTRES|ReqTRES\n";
  int id = 0;
  for (const char* row : {"@00|@10|10:00|n01", "@05|@06|01:00|m,n[01-02]", "@10|@20|10:00|n01",
                          "@00|@10|10:00|n03", "@00|@30|10:00|n04", "@05|@25|20:00|n04"}) {
    text += fmt::format("{}|COMPLETED|@00|{}|cpu=8,gres/gpu=6,node=1|cpu=8,gres/gpu=1,node=1\n",
                        ++id, row);
  }
  const Trace trace = sacct_log(text);
  std::vector<bool> alone;
  for (const Job& job : trace.workload.jobs()) alone.push_back(job.exclusive);
  // The fifth was suspended for the sixth.
  EXPECT_THAT(alone, ElementsAre(false, false, true, true, true, true));
}

}  // namespace
}  // namespace berth
