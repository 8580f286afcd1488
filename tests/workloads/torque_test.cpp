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
      {"@nodes=2:ppn=16:xk+3:ppn=32:xe", "2 x 16/0/1 + 3 x 32/0/0"},
      {"@nodes=2:ppn=16 @feature=xk", "2 x 16/0/1"},
      {"@nodes=xk7:ppn=2", "1 x 2/0/0"},
      {"@nodes=2:ppn=4:gpus=2:shared @mem=3gb", "2 x 4/1536/2"},
      {"@nodect=1:ppn=4:gpu=3:gpu", "1 x 4/0/3"},
      {"@nodes=2 @gpu=3 @pmem=100mb", "1 x 1/100/2 + 1 x 1/100/1"},
      {"@select=2:ncpus=8:ngpus=4:mem=1gb @ngpus=8 @ncpus=16 @mem=2gb", "2 x 8/1024/4"},
      {"@procs=12 @ngpus=2 @pmem=1mb", "all 12/12/2"},
      {"exec_host=a/0-3,8+b/0*13+c/7", "all 19/0/0"}};
  for (auto [pairs, tasks] : cases) {
    while (pairs.find('@') != std::string::npos)
      pairs.replace(pairs.find('@'), 1, "Resource_List.");
    EXPECT_EQ(tasks_of(trace_of(ended("1", pairs))), tasks) << pairs;
  }
}

TEST(Torque, DailyFilesAreOneTrace) {
  const std::string nodes = "Resource_List.nodes=2:ppn=4";
  const NamedFiles days{
      {"20231231",
       "12/31/2023 19:00:00;Q;1.bw;queue=low\n" +
           ended("1.bw", nodes + " user=ann jobname=a;b c account=lab Exit_status=-3 "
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
