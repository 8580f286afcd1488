#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Queued at the start of 2024 in UTC, five hours ahead of the stamp, and run for a minute.
std::string ended(const std::string& job, const std::string& pairs) {
  return fmt::format(
      "12/31/2023 19:01:10;E;{};qtime=1704067200 start=1704067210 end=1704067270 {}\n", job, pairs);
}

TEST(Torque, Requests) {
  const NamedFiles cases{
      {"@nodes=2:ppn=16:xk+3:ppn=32:xe", "2 x 16/0/1 + 3 x 32/0/0 apart"},
      {"@nodes=2:ppn=16 @feature=xk", "2 x 16/0/1 apart"},
      {"@nodes=xk7:ppn=2", "1 x 2/0/0"},
      {"@nodes=2:ppn=4:gpus=2:shared @mem=3gb", "2 x 4/1536/2 apart"},
      {"@nodect=1:ppn=4:gpu=3:gpu", "1 x 4/0/3"},
      {"@nodes=2 @gpu=3 @pmem=100mb", "1 x 1/100/2 + 1 x 1/100/1 apart"},
      {"@nodes=8 unique_node_count=1", "8 x 1/0/0"},
      {"@nodes=4#excl", "4 x 1/0/0 apart alone"},
      {"@nodes=1:ppn=8#shared", "1 x 8/0/0"},
      {"@nodes=1 @naccesspolicy=SingleJob", "1 x 1/0/0 alone"},
      {"@select=2:ncpus=8:ngpus=4:mem=1gb @ngpus=8 @ncpus=16 @mem=2gb", "2 x 8/1024/4"},
      {"@select=2:ncpus=8 @place=free:exclhost", "2 x 8/0/0 alone"},
      {"@select=2:ncpus=8 @place=scatter:excl", "2 x 8/0/0 apart alone"},
      {"@select=2:ncpus=8 @place=vscatter:shared", "2 x 8/0/0 apart"},
      {"@select=2:ncpus=8:ngpus=1+1:mem=1gb @place=pack", "1 x 17/1024/2"},
      {"@select=1:ngpus=2:gpu_type=a100", "1 x 1/0/2 on a100"},
      {"@select=1:ngpus=2 @gpu_model=\"Tesla T4\" a=b", "1 x 1/0/2 on Tesla T4"},
      {"@select=1:ncpus=2 @gpu_type=a100", "1 x 2/0/0"},
      {"@ncpus=12 @nodect=2", "2 x 6/0/0 apart"},
      {"@ncpus=12", "all 12/0/0"},
      {"@procs=12 @ngpus=2 @pmem=1mb exec_host=a/0-11", "all 12/12/2"},
      {"exec_host=a/0-3,8+b/0*13+c/7", "1 x 7/0/0 + 2 x 6/0/0 apart"}};
  for (auto [pairs, tasks] : cases) {
    while (pairs.find('@') != std::string::npos)
      pairs.replace(pairs.find('@'), 1, "Resource_List.");
    EXPECT_EQ(request_of(trace_of(ended("1", pairs))), tasks) << pairs;
  }
}

TEST(Torque, DailyFilesAreOneTrace) {
  const std::string nodes = "Resource_List.nodes=2:ppn=4";
  const NamedFiles days{
      {"20231231",
       "12/31/2023 19:00:00;Q;1.bw;queue=low\n" +
           ended("1.bw", nodes + " user=ann jobname=a;b c account=\"lab\" Exit_status=-3 "
                                 "Resource_List.walltime=48:00:00 resources_used.cput=240 "
                                 "resources_used.mem=2097152kb")},
      {"20240101", ""},
      {"20240102", ended("2[].bw", nodes) + ended("2[0].bw", nodes) + ended("3.bw", "") +
                       "01/02/2024 00:00:00;E;4.bw;ctime=1704067200 start=0 " + nodes}};
  const ScratchFolder folder;
  for (const auto& [name, text] : days) folder.write("days/" + name, text);
  folder.write("year.tar.gz", compressed("gzip", archived("pax", days)));
  for (const char* name : {"days", "year.tar.gz"}) {
    const Trace trace = read_trace({folder.path() / name});
    const Workload& workload = trace.workload;
    const Job& job = workload.jobs()[0];
    EXPECT_THAT(lives_of(trace), ElementsAre("1.bw at 0 for 60", "2[0].bw at 0 for 60"));
    EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"array_summary", 1},
                                                    {"never_started", 1},
                                                    {"no_resources", 1},
                                                    {"not_an_end_record", 1}}));
    EXPECT_EQ(trace.origin, kNewYear2024 - 5 * kHour);
    EXPECT_EQ(job.time_limit, 2 * kDay);
    EXPECT_EQ(workload.users[job.user] + workload.teams[job.team] +
                  workload.statuses[job.recorded.status],
              "annlabfailed");
    EXPECT_EQ(trace.usage[0].cores, 2);
    EXPECT_EQ(trace.usage[0].peak_memory_gib, 1);
  }
}

// A record at that minute of 2024, of a job that was queued at its start. In `pairs`, "@MM" stands
// for another minute.
std::string record_at(int minute, const std::string& type_and_job, std::string pairs = "") {
  if (!pairs.empty()) pairs = "qtime=@00 queue=q Resource_List.select=1:ncpus=4 " + pairs;
  for (std::size_t at = pairs.find('@'); at != std::string::npos; at = pairs.find('@'))
    pairs.replace(
        at, 3, std::to_string(kNewYear2024 / kSecond + 60L * std::stoi(pairs.substr(at + 1, 2))));
  return fmt::format("01/01/2024 00:{:02}:00;{};{}\n", minute, type_and_job, pairs);
}

TEST(Torque, EligibilityAndSuspensions) {
  const Trace trace = trace_of(
      record_at(20, "E;1", "etime=@05 start=@10 end=@20 resources_used.walltime=00:09:50") +
      record_at(20, "E;2", "etime=0 start=@10 end=@20 resources_used.walltime=00:01:00") +
      record_at(21, "S;3", "start=@21") + record_at(22, "z;3") + record_at(24, "r;3") +
      record_at(26, "E;3", "start=@21 end=@26"));
  EXPECT_THAT(lives_of(trace),
              ElementsAre("1 at 0 held 300 for 600", "2 at 0 for 60", "3 at 0 for 180"));
  EXPECT_EQ(trace.workload.partitions[trace.workload.jobs()[0].partition], "q");
}

TEST(Torque, ARunThatWasRequeuedCounts) {
  const std::string end =
      record_at(9, "S;1", "start=@09") + record_at(10, "E;1", "start=@09 end=@10");
  const std::string pbs = record_at(8, "R;1", "start=@01 end=@08") + end;
  const std::string torque = record_at(1, "S;1", "start=@01") + record_at(8, "R;1") + end;
  for (const std::string& text : {pbs, torque, pbs + pbs, torque + torque}) {
    EXPECT_THAT(lives_of(trace_of(text)), ElementsAre("1 at 0 for 420", "1#2 at 0 held 480 for 60"))
        << text;
  }
}

TEST(Torque, JobsThatHadNotEndedCount) {
  const std::string first_day =
      record_at(0, "Q;done", "etime=@00") + record_at(0, "Q;waits", "etime=0") +
      record_at(0, "Q;held", "etime=0 depend=afterok:runs") + record_at(0, "Q;gone", "etime=@00") +
      record_at(0, "Q;bare") + record_at(1, "S;done", "start=@01") + record_at(2, "D;gone") +
      record_at(2, "S;runs", "start=@02") + record_at(3, "S;sleeps", "start=@03") +
      record_at(4, "z;sleeps") + record_at(5, "Q;runs");
  const std::string second_day = record_at(10, "E;done", "start=@01 end=@10");
  for (const std::string& text : {first_day + second_day, second_day + first_day}) {
    const Trace trace = trace_of(text);
    EXPECT_THAT(lives_of(trace), ElementsAre("done at 0 for 540", "waits at 0 for about 540",
                                             "runs at 0 for 480", "sleeps at 0 for 60"));
    EXPECT_EQ(trace.audit.left_out,
              (Audit::ByCause{{"no_resources", 1}, {"not_an_end_record", 6}, {"not_eligible", 1}}));
  }
  const Trace lost = trace_of(record_at(1, "S;1", "start=@01 Resource_List.walltime=01:00:00") +
                              second_day + "01/09/2024 00:00:00;L;license;\n");
  EXPECT_EQ(lost.audit.left_out, (Audit::ByCause{{"no_end_time", 1}, {"not_an_end_record", 1}}));
}

TEST(Torque, RealRecords) {
  SKIP_WITHOUT_REAL_DATA();
  EXPECT_EQ(tasks_of(read_trace({real_data("bluewaters/doc-examples")})), "4 x 32/0/0");
  const Trace trace = read_trace({real_data("bluewaters/other-site")});
  std::vector<Amount> gpus;
  for (const Job& job : trace.workload.jobs())
    gpus.push_back(trace.workload.total_request(job).gpu / kWholeGpu);
  EXPECT_THAT(gpus, ElementsAre(0, 0, 0, 0, 0, 1, 4, 2, 4));
}

TEST(Torque, BadInputIsExplained) {
  const NamedFiles cases{
      {ended("1", "Resource_List.nodes=1:ppn=x"), "column 'Resource_List.nodes': found 'x'"},
      {ended("1", "Resource_List.nodes=1") + "junk\n", ":2: found 'junk', expected a record"}};
  for (const auto& bad : cases)
    EXPECT_THAT(input_error_of([&] { trace_of(bad.first); }), HasSubstr(bad.second));
  EXPECT_THAT(input_error_of([&] { trace_of(ended("1", ""), {.estimate_column = "guess"}); }),
              HasSubstr("cannot take estimates from column 'guess'"));
}

}  // namespace
}  // namespace berth
