// `start_latency: recorded`, on services and on logs of batch jobs.
#include <gmock/gmock.h>

#include "tests/cli/summary_program.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;
using Delay = SummaryProgram;

TEST_F(Delay, OfTheRealDlrmTraceIsMetForBothRoles) {
  SKIP_WITHOUT_REAL_DATA();
  summarize("run dlrm --no-report");
  EXPECT_LE(number("/roles/CN/calibration/ks_distance"), 0.04);
  EXPECT_LE(number("/roles/HN/calibration/ks_distance"), 0.04);

  // Only the 16 instances that the trace creates and deletes at one instant have no time to run.
  const auto starts = column("r/jobs.csv", "start");
  const auto ends = column("r/jobs.csv", "end");
  const auto latencies = column("r/jobs.csv", "latency");
  int without_runtime = 0;
  for (std::size_t job = 0; job < ends.size(); ++job) {
    if (ends[job].empty()) continue;
    without_runtime += std::stod(starts[job]) + std::stod(latencies[job]) >= std::stod(ends[job]);
  }
  EXPECT_LE(without_runtime, 16);
}

TEST_F(Delay, ThatIsQueueingHoldsNoResources) {
  folder.write("jobs.csv",
               "job,submit,start,end,gpu\n"
               "a,0,0,100,1\nb,0,100,200,1\nc,150,200,300,1\nd,250,300,400,1\n");
  folder.write("s.yaml",
               "workload: {trace: jobs.csv}\ncluster: {pools: [{count: 1, gpus: 1}]}\n"
               "scheduler: {start_latency: recorded}\n");
  summarize("run s.yaml");
  EXPECT_EQ(number("/makespan"), 400);
  EXPECT_THAT(warnings, HasSubstr("are queueing"));
  EXPECT_FALSE(has("calibration"));
  EXPECT_THAT(read("r/report.html"), ::testing::Not(HasSubstr("is calibrated")));
}

}  // namespace
}  // namespace berth::testing
