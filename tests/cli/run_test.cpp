#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cli/program.hpp"
#include "tests/support/dlrm_text.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

class Command : public Program {
 protected:
  Command() {
    folder.write("in/trace.csv", dlrm_header +
                                     "old,CN,a,6,0,51,8,1,-1,,,100\n"
                                     "late,CN,a,6,0,51,8,1,-1,10,12,\n"
                                     "gpu,HN,b,2,1,25,0.5,1,2,20,50,80.5\n"
                                     "gone,CN,b,4,0,1,8,1,-1,30,30,40\n"
                                     "huge,CN,c,9,0,1,8,1,-1,60,60,70\n");
    folder.write("in/s.yaml", R"(
workload: {trace: trace.csv}
cluster:
  pools:
    - {name: cn, count: 1, cpu: 8, memory: 64GiB, rnics: 1, accepts: [CN]}
    - {name: hn, count: 1, cpu: 8, memory: 64GiB, gpus: 2, gpu_model: A100, rnics: 1, accepts: [HN]}
)");
  }
};

TEST_F(Command, RunWritesTheFolderWorkedOutByHand) {
  const Outcome outcome = berth("run in/s.yaml --out r");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read("r/jobs.csv"),
            "job,app,role,user,state,preexisting,submit,start,end,wait,latency,recorded_wait,"
            "blocked_by,attempts,instances,cpu_milli,memory_mib,disk_mib,gpu_milli,rdma_percent,"
            "workload,priority,eligible,duration,estimate,team,group,partition,qos\n"
            "old,a,CN,,finished,1,0,0,100,,,,,1,1,6000,8192,1024,0,51,,0,0,,100,,,,\n"
            "late,a,CN,,running,0,10,100,,90,,2,cpu,1,1,6000,8192,1024,0,51,,0,10,,,,,,\n"
            "gpu,b,HN,,finished,0,20,20,80.5,0,,30,,1,1,2000,512,1024,1000,25,,0,20,,60.5,,,,\n"
            "gone,b,CN,,cancelled,0,30,,40,,,0,cpu,0,1,4000,8192,1024,0,1,,0,30,,10,,,,\n"
            "huge,c,CN,,unschedulable,0,60,,,,,0,cpu,0,1,9000,8192,1024,0,1,,0,60,,,,,,\n");
  EXPECT_THAT(read("r/placements.csv"),
              HasSubstr("\ngpu,1,b,HN,hn-0,20,80.5,1,2000,512,1024,1000,0,25,0,2,\n"));
  EXPECT_THAT(read("r/nodes.csv"), HasSubstr("\nhn-0,hn,8000,65536,,2,A100,1,HN,,,,,,,\n"));
  EXPECT_THAT(read("r/timeline.csv"), HasSubstr("\n30,2,2,8000,8704,,1000,76,0,"));
  EXPECT_THAT(read("r/summary.json"),
              HasSubstr("\"wait\": {\n    \"count\": 2,\n    \"mean\": 45.0,"));
  EXPECT_THAT(read("r/summary.json"),
              HasSubstr("\"waiting\": {\n    \"total\": 100.0,\n    \"shortage\": 100.0,"));
  EXPECT_THAT(read("r/scenario.yaml"), HasSubstr("trace_sha256: "));
  EXPECT_THAT(read("r/report.html"), HasSubstr("Assumed fleet"));
  for (const std::string figure : {"delay_cdf", "runtime_cdf", "concurrency", "allocation", "queue",
                                   "waiting_by_reason", "stranded_gpus"}) {
    EXPECT_THAT(read("r/figures/" + figure + ".svg"), HasSubstr("<svg"));
    EXPECT_NE(read("r/figures/" + figure + ".csv"), "");
  }
  EXPECT_THAT(outcome.out, HasSubstr("2 finished, 1 running, 1 cancelled, 1 unschedulable"));
  EXPECT_THAT(outcome.err, HasSubstr("(unschedulable, reason cpu): 'huge'"));
  EXPECT_THAT(
      outcome.err,
      HasSubstr(
          "'CN' jobs ask for 21 cores at their peak, and the nodes that accept them have 8 cores"));
}

TEST_F(Command, JsonIsTheSummaryAloneAndQuietIsSilent) {
  const Outcome json = berth("run in/s.yaml --json --no-report");
  EXPECT_EQ(json.out, read("runs/s/summary.json"));
  EXPECT_FALSE(files_in("runs/s").contains("report.html"));
  const Outcome quiet = berth("run in/s.yaml --quiet");
  EXPECT_EQ(quiet.status, 0);
  EXPECT_EQ(quiet.out + quiet.err, "");
}

TEST_F(Command, TheDemoIsLabelledAndRepeatsToTheByte) {
  const Outcome outcome =
      berth("run --out a --backend simd --set scheduler.ties=shuffled" + small_demo);
  EXPECT_THAT(outcome.out, HasSubstr("Synthetic data"));
  EXPECT_THAT(read("a/figures/delay_cdf.svg"), HasSubstr("Synthetic data"));
  EXPECT_THAT(read("a/figures/calibration_cdf.csv"), HasSubstr("CN, calibrated"));
  ASSERT_EQ(berth("run ../a/scenario.yaml --out ../b --backend scalar --jobs 1", "cd in &&").status,
            0);
  EXPECT_TRUE(files_in("a") == files_in("b"));
  berth("run a/scenario.yaml --seed 2 --out b");
  EXPECT_NE(read("a/jobs.csv"), read("b/jobs.csv"));
}

TEST_F(Command, AStoredScenarioNoticesAChangedTrace) {
  berth("run in/s.yaml --out r");
  EXPECT_THAT(berth("run r/scenario.yaml").err, ::testing::Not(HasSubstr("hash")));
  folder.write("in/trace.csv", dlrm_header + "only,CN,a,1,0,1,1,1,-1,0,0,1\n");
  EXPECT_THAT(berth("run r/scenario.yaml").err, HasSubstr("its hash differs"));
}

TEST_F(Command, OnlyAStoredScenarioIsNamedAfterItsFolder) {
  folder.write("in/scenario.yaml", read("in/s.yaml"));
  EXPECT_THAT(berth("run in/scenario.yaml").out, HasSubstr("runs/scenario/"));
  EXPECT_THAT(berth("run runs/scenario/scenario.yaml").out, HasSubstr("runs/scenario-again/"));
}

TEST_F(Command, SynthWritesTheTraceThatTheDemoRuns) {
  ASSERT_EQ(berth("synth dlrm --scale 0.02 --out made").status, 0);
  ASSERT_EQ(berth("synth dlrm --scale 0.02 --out made.csv").status, 0);
  EXPECT_EQ(berth("synth dlrm --scale 0.02 --out made.csv").status, 0);
  EXPECT_EQ(read("made.csv"), read("made/synthetic_DLRM_trace.csv"));
  berth("run --out direct" + small_demo);
  EXPECT_THAT(berth("run direct/scenario.yaml --set workload.trace=made --out read").out,
              HasSubstr("Synthetic data"));
  EXPECT_EQ(read("direct/jobs.csv"), read("read/jobs.csv"));
}

TEST_F(Command, OutReplacesOnlyAnEarlierResult) {
  ASSERT_EQ(berth("run in/s.yaml --out r").status, 0);
  ASSERT_EQ(berth("run in/s.yaml --out r/ --no-report").status, 0);
  EXPECT_EQ(files_in("r").size(), 7);
  folder.write("r/notes.txt", "mine");
  const auto before = files_in(".");
  EXPECT_THAT(berth("run in/s.yaml --out r").err,
              HasSubstr("it holds 'notes.txt', which berth did not write"));
  for (const char* arguments : {"run in/s.yaml --out in", "run in/s.yaml --out in/s.yaml",
                                "run in/s.yaml --out in/s.yaml/r", "run in/s.yaml --out .",
                                "run in/s.yaml --out ''", "synth dlrm --out in/trace.csv"}) {
    EXPECT_EQ(berth(arguments).status, 2) << arguments;
  }
  EXPECT_TRUE(files_in(".") == before);
}

TEST_F(Command, AFailedWriteLeavesTheEarlierResultWhole) {
  berth("run in/s.yaml --out r");
  const auto before = files_in(".");
  const Outcome outcome =
      berth("run --quiet --out r" + small_demo, "trap '' XFSZ && ulimit -f 8 &&");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write r/"));
  EXPECT_TRUE(files_in(".") == before);
}

TEST_F(Command, BadInputIsStatusTwoAndLeavesNothing) {
  folder.write("in/short.csv", dlrm_header + "a,CN,a,1,0,1,1,1,-1,0,0,1\nb,CN,a,1,0\n");
  folder.write("in/text.csv", dlrm_header + "a,CN,a,many,0,1,1,1,-1,0,0,1\n");
  folder.write("in/negative.csv", dlrm_header + "a,CN,a,1,0,1,-8,1,-1,0,0,1\n");
  const auto before = files_in(".");
  const std::vector<std::pair<const char*, const char*>> cases{
      {"run absent.yaml", "absent.yaml: there is no such file"},
      {"run in/s.yaml --set workload.trace=absent.csv", "there is no file 'absent.csv'"},
      {"run in/s.yaml --set workload.trace=short.csv", "short.csv:3: "},
      {"run in/s.yaml --set workload.trace=in/text.csv",
       "text.csv:2: column 'cpu_request': found 'many'"},
      {"run in/s.yaml --set workload.trace=negative.csv",
       "negative.csv:2: column 'memory_request': found '-8'"},
      {"run in/s.yaml --set cluster.pools.cn.memory=64", "expected a size with a unit"},
      {"run in/s.yaml --format dlmr", "did you mean 'dlrm'?"},
      {"run in/s.yaml --backend smid", "did you mean 'simd'?"},
      {"run in/s.yaml --no-reprot", "unknown flag '--no-reprot'; did you mean '--no-report'?"},
      {"run in/s.yaml --jobs 0", "--jobs"},
      {"run in/s.yaml in/s.yaml", "one argument too many"},
      {"rnu", "unknown command 'rnu'; did you mean 'run'?"},
      {"synth dlmr", "did you mean 'dlrm'?"},
      {"synth dlrm --scale 0", "found '0'"},
      {"", "expected a command"},
  };
  for (const auto& [arguments, expected] : cases) {
    const Outcome outcome = berth(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(expected));
  }
  EXPECT_THAT(berth("run dlrm", "BERTH_DATA=").err, HasSubstr("dlrm-v2025"));
  EXPECT_TRUE(files_in(".") == before);
}

TEST_F(Command, HelpVersionAndList) {
  EXPECT_THAT(berth("run --help").out, HasSubstr("Examples:\n  berth run"));
  EXPECT_THAT(berth("--version").out, ::testing::MatchesRegex("berth [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const std::string list = berth("list").out;
  for (const std::string name :
       {"first-fit", "best-fit", "spread", "dot-product", "random", "dlrm", "dlrm-v2025", "demo"}) {
    EXPECT_THAT(list, HasSubstr("\n  " + name + ' '));
  }
}

TEST_F(Command, TheBundledFleetServesTheRealTraceWithoutAWait) {
  SKIP_WITHOUT_REAL_DATA();
  const Outcome outcome = berth("run dlrm --json --no-report");
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out,
              HasSubstr("\"total\": 23871,\n    \"finished\": 14993,\n    \"running\": 8878,"));
  EXPECT_THAT(outcome.out, HasSubstr("\"wait\": {\n    \"count\": 16591,\n    \"mean\": 0.0,"));
}

}  // namespace
}  // namespace berth::testing
