#include "workloads/trace.hpp"

#include <string>

#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/support/dlrm_text.hpp"
#include "tests/support/files.hpp"
#include "tests/workloads/reading.hpp"
#include "workloads/formats/builder.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Trace, SyntheticOnlyIfEveryNameSaysSo) {
  const std::string made = dlrm_header + "synthetic_0,CN,x,1,0,1,1,1,,,,\n";
  EXPECT_TRUE(trace_of(made).synthetic);
  EXPECT_FALSE(trace_of(made + "b,CN,x,1,0,1,1,1,,,,\n").synthetic);
}

TEST(Trace, UnknownFormatsAreExplained) {
  std::string misspelt = dlrm_header;
  misspelt.replace(misspelt.find("gpu_request"), 11, "gpu_reqest");
  EXPECT_THAT(input_error_of([&] { trace_of(misspelt); }),
              HasSubstr("t.txt:1: the nearest format is 'dlrm', but the header lacks "
                        "'gpu_request'; did you mean 'gpu_reqest'?"));
  EXPECT_THAT(input_error_of([&] { trace_of(misspelt, {.format = "dlrm"}); }),
              HasSubstr("t.txt:1: no column 'gpu_request'"));
  EXPECT_THAT(input_error_of([&] { trace_of("hello\n"); }),
              HasSubstr("not a trace of a known format (dlrm"));
  EXPECT_THAT(input_error_of([&] { trace_of("hello\n", {.format = "dlmr"}); }),
              HasSubstr("did you mean 'dlrm'?"));
  EXPECT_THAT(
      input_error_of([&] { trace_of("sn,cpu_milli,memory_mib,gpu,model\nn,1000,1,1,T4\n"); }),
      HasSubstr("t.txt: found a list of nodes (openb-nodes), expected a trace"));
  EXPECT_THAT(input_error_of([&] { trace_of("vc,quota\na,1\n"); }),
              HasSubstr("it begins with 'vc,quota'"));
}

TEST(Trace, IsFoundAmongOtherFiles) {
  const std::string text = dlrm_header + "a,CN,x,1,0,1,1,1,,,,\n";
  const ScratchFolder folder;
  folder.write("README.md", "About the data\n");
  folder.write("broken.gz", "\x1f\x8b");
  EXPECT_THAT(input_error_of([&] { read_trace({folder.path()}); }),
              HasSubstr("broken.gz: the gzip data is truncated"));
  folder.write("data/one.csv.gz", compressed("gzip", text));
  EXPECT_THAT(read_trace({folder.path()}).warnings, ElementsAre(HasSubstr("broken.gz")));
  folder.write("data/two.csv", text);
  EXPECT_THAT(input_error_of([&] { read_trace({folder.path()}); }),
              HasSubstr("holds 2 traces; name one"));
}

TEST(TraceBuilder, RenamesCountsAndShiftsTheClock) {
  TraceBuilder builder;
  const Task task{.shape = builder.workload().intern({})};
  const Place place{"t.csv", 7};
  for (const char* name : {"a", "a#2", "a", "a"}) {
    builder.add_job_renaming({.name = name, .submit = 50, .recorded = {.start = 60, .end = 70}},
                             {&task, 1}, place);
  }
  for (int job = 0; job < 1000; ++job)
    builder.add_job({.name = std::to_string(job), .submit = 40}, {&task, 1}, place);
  EXPECT_EQ(builder.find_job("a#4"), 3);
  EXPECT_EQ(builder.find_job("999"), 1003);
  EXPECT_EQ(builder.find_job("b"), std::nullopt);
  const Task crowd{.count = kMaxInstancesPerJob + 1};
  EXPECT_THAT(input_error_of([&] { builder.add_job({.name = "c"}, {&crowd, 1}, place); }),
              HasSubstr("limit of 1000000"));

  builder.leave_out({"never_ran", "it has no start"}, place, 3);
  builder.start_at_first_submission();
  const Trace trace = std::move(builder).finish("t.csv");
  EXPECT_EQ(trace.workload.jobs()[0].submit, 10);
  EXPECT_EQ(trace.workload.jobs()[0].recorded.start, 20);
  EXPECT_EQ(trace.workload.jobs()[0].recorded.end, 30);
  EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"repeated_job_name", 2}}));
  EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"never_ran", 3}}));
  EXPECT_EQ(trace.warnings.back(),
            "t.csv:7: left out 3 rows, the first here (never_ran): it has no start");
}

}  // namespace
}  // namespace berth
