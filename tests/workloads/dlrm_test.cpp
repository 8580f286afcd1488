#include <algorithm>

#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/workloads/reading.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string dlrm(const std::string& rows) {
  return "instance_sn,role,app_name,cpu_request,cpu_limit,gpu_request,rdma_request,memory_request,"
         "disk_request,max_instance_per_node,creation_time,scheduled_time,deletion_time\n" +
         rows;
}

TEST(Dlrm, RowBecomesAService) {
  const Trace trace =
      trace_of(dlrm("a,hn,web,1.5,9,1,25,2.5,10.0,4,10,12.5,99\nb,CN,db,8,9,0,1,1,1,-1,,NaN,\n"));
  const Workload& workload = trace.workload;
  EXPECT_EQ(trace.format, "dlrm");
  EXPECT_FALSE(trace.synthetic);
  EXPECT_EQ(trace.audit.rows_read, 2);
  EXPECT_THAT(trace.warnings, ElementsAre());
  ASSERT_EQ(workload.jobs().size(), 2);

  const Job& a = workload.jobs()[0];
  EXPECT_EQ(a.name, "a");
  EXPECT_EQ(workload.apps[a.app], "web");
  EXPECT_EQ(workload.roles[a.role], "HN");
  EXPECT_EQ(workload.shapes()[0],
            (Shape{.request = {1500, 2560, 10'240, 1000, 25}, .role = a.role}));
  EXPECT_EQ(workload.tasks(a)[0], (Task{0, 1, 4}));
  EXPECT_EQ(a.submit, 10'000);
  EXPECT_EQ(a.deletion, 99'000);
  EXPECT_EQ(a.recorded.start, 12'500);
  EXPECT_EQ(a.recorded.end, 99'000);
  EXPECT_FALSE(a.preexisting || a.duration);

  const Job& b = workload.jobs()[1];
  EXPECT_TRUE(b.preexisting);
  EXPECT_EQ(b.submit, 0);
  EXPECT_FALSE(b.deletion || b.recorded.start);
  EXPECT_EQ(workload.tasks(b)[0], (Task{1, 1, kNoDensityCap}));
}

TEST(Dlrm, RepairsAreAuditedAndWarnedOnce) {
  const Trace trace = trace_of(
      dlrm("a,CN,x,1,1,0,1,1,1,,10,9,\nb,CN,x,1,1,0,1,1,1,,10,8,\nc,CN,,1,1,0,1,1,1,2,10,21,20\n"));
  EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"cap_without_app", 1},
                                                  {"scheduled_after_deletion", 1},
                                                  {"scheduled_before_creation", 2}}));
  EXPECT_THAT(trace.warnings,
              ElementsAre(HasSubstr("t.txt:2: repaired 2 rows"),
                          HasSubstr("t.txt:4: repaired 1 row"), HasSubstr("cap_without_app")));
  for (const Job& job : trace.workload.jobs()) EXPECT_EQ(job.recorded.start, std::nullopt);
}

TEST(Dlrm, BadRowsAreErrors) {
  const NamedFiles cases{
      {"", "t.txt: found no rows"},
      {"a,CN,x,-1,1,0,1,1,1,,,,\n", ":2: column 'cpu_request': found '-1'"},
      {"a,CN,x,1,1,0,1,1,1,,-5,,\n", ":2: column 'creation_time': found '-5'"},
      {"a,CN,x,1,1,0,1,1,1,,5,,4\n", "found '4', expected a time no earlier than the creation, 5"},
      {"a,CN,x,1,1,0,1,1,1,0,,,\n", "found '0', expected a cap of 1 or more"},
      {",CN,x,1,1,0,1,1,1,,,,\n", "column 'instance_sn': found nothing, expected a name"},
      {"Total,,,1,1,0,1,1,1,,,,\n", "column 'role': found nothing"},
      {"a,CN,x,1,1,0,1,1,1,,,,\n\na,CN,x,1,1,0,1,1,1,,,,\n",
       ":4: found the name 'a' again, first used at "}};
  for (const auto& bad : cases) {
    EXPECT_THAT(input_error_of([&] { trace_of(dlrm(bad.first)); }), HasSubstr(bad.second));
  }
}

TEST(Dlrm, EstimateColumnIsReadOrRefused) {
  const ScratchFolder folder;
  const auto file = folder.write("t.csv", dlrm("a,HN,web,1,9,1,1,1,1,-1,,,\n"));
  const Trace trace = read_trace({.path = file, .estimate_column = "cpu_limit"});
  EXPECT_EQ(trace.workload.jobs()[0].estimate, 9000);
  EXPECT_THAT(input_error_of([&] { read_trace({.path = file, .estimate_column = "guess"}); }),
              HasSubstr("no column 'guess'"));
}

TEST(Dlrm, RealTrace) {
  SKIP_WITHOUT_REAL_DATA();
  const Trace trace = read_trace({real_data("dlrm-v2025/disaggregated_DLRM_trace.csv")});
  const Workload& workload = trace.workload;
  const auto count = [&](auto wanted) { return std::ranges::count_if(workload.jobs(), wanted); };
  EXPECT_EQ(trace.sha256, "fb17bc4b3f412d5280f70f04a1bdf2adfc4429d1e61237a5b106e86206414295");
  EXPECT_THAT(trace.warnings, ElementsAre());
  EXPECT_EQ(trace.audit.rows_read, 23'871);
  EXPECT_EQ(workload.apps.size(), 156 + 1);
  EXPECT_EQ(workload.shapes().size(), 134);
  EXPECT_EQ(count([&](const Job& job) { return workload.roles[job.role] == "CN"; }), 16'485);
  EXPECT_EQ(count([&](const Job& job) { return workload.roles[job.role] == "HN"; }), 7'386);
  EXPECT_EQ(count([](const Job& job) { return job.preexisting; }), 7'280);
  EXPECT_EQ(count([](const Job& job) { return !job.deletion; }), 8'878);
  EXPECT_EQ(count([](const Job& job) { return job.recorded.start && job.recorded.end; }), 12'390);
  double waits = 0;
  for (const Job& job : workload.jobs())
    waits += to_seconds(job.recorded.start.value_or(0) - job.submit);
  EXPECT_NEAR(waits / 16'591, 187.93, 0.005);
}

}  // namespace
}  // namespace berth
