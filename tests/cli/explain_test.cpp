#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cli/program.hpp"

namespace berth::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class Explain : public Program {
 protected:
  Explain() {
    folder.write("trace.csv",
                 "job,submit,duration,cpu,gpus\n"
                 "cores,0,30,7,0\n"
                 "gpus,0,40,2,2\n"
                 "big,10,5,4,1\n"
                 "small,20,5,1,0\n"
                 "huge,20,5,9,1\n");
    folder.write("s.yaml", R"(
workload: {trace: trace.csv}
cluster:
  pools: [{name: n, count: 2, cpu: 8, gpus: 2}]
scheduler: {placement: best-fit}
)");
  }

  std::string explain(const std::string& job, const std::string& flags = "") const {
    EXPECT_EQ(berth("run s.yaml --no-report --out r " + flags).status, 0);
    const Outcome outcome = berth("explain r " + job);
    EXPECT_EQ(outcome.err, "");
    return outcome.out;
  }
};

TEST_F(Explain, CountsRefusalsMissesAndCandidates) {
  EXPECT_THAT(
      explain("big"),
      AllOf(HasSubstr("started after waiting 20 s, and finished at 35 s"),
            HasSubstr("20 s for gpu: enough but fragmented"),
            // `small` takes n-0's last core for 5 s, which changes no node's first rule.
            ContainsRegex("refused for cpu +1 +1 +0\n"),
            ContainsRegex("refused for gpu +1 +1 +1\n"), ContainsRegex("with room +0 +0 +1\n"),
            HasSubstr("Closest    n-0 at 10 s was short of 3 cores\n"
                      "           n-1 at 10 s was short of 1 GPU\n"),
            // 1 - (1 x 4/8 + 4 x 1/2) / 6
            ContainsRegex("n-0 \\(chosen\\) +1 +0.58333")));
  EXPECT_THAT(berth("explain r big --json").out,
              AllOf(HasSubstr("\"waited\": 20.0"), HasSubstr("\"fragmentation\": 20.0"),
                    HasSubstr("\"chosen\": true")));
}

TEST_F(Explain, NamesTheJobThatHeldItUp) {
  EXPECT_THAT(
      explain("small", "--set scheduler.blocking=strict"),
      AllOf(HasSubstr("10 s for gpu: behind a blocked job"),
            HasSubstr("longest, for 10 s, behind big"), ContainsRegex("with room +2 +2 +2")));
}

TEST_F(Explain, CoversJobsThatNeverStart) {
  EXPECT_THAT(explain("huge"), AllOf(HasSubstr("unschedulable, for cpu"),
                                     HasSubstr("n-0 at 20 s was short of 1 core\n")));
  EXPECT_THAT(explain("big", "--set scheduler.blocking=drop"),
              AllOf(HasSubstr("dropped, for gpu"), ContainsRegex("refused for cpu +1\n")));
  EXPECT_THAT(explain("huge", "--set cluster.pooled=true"),
              HasSubstr("at 25 s, when the pool was short of 2 cores"));
}

TEST_F(Explain, FollowsAJobThroughAnEviction) {
  EXPECT_THAT(
      explain("cores", "--set 'cluster.changes={kind: outage, at: 4s, for: 3s, nodes: n-0}'"),
      AllOf(HasSubstr("started at once, and finished at 37 s"),
            HasSubstr("at 4 s by a failure, losing 4 s; started again after 3 s"),
            HasSubstr("3 s for cpu: not enough in total"), ContainsRegex("closed +1 +1 +0\n"),
            HasSubstr("when evicted")));
}

TEST_F(Explain, NamesPreemptorsVictimsAndQuotas) {
  folder.write("trace.csv",
               "job,submit,duration,gpus,user\n"
               "own,0,30,2,ann\nloan,1,30,2,ann\nclaim,5,10,2,bob\n");
  const std::string flags = "--set 'scheduler.quotas={default: 2, borrow: true}'";
  EXPECT_THAT(explain("loan", flags),
              AllOf(HasSubstr("at 5 s by claim, losing 4 s"),
                    HasSubstr("2 GPUs; its holder's other jobs had 2 GPUs when it arrived")));
  EXPECT_THAT(berth("explain r claim --backend scalar --jobs 1").out,
              HasSubstr("Preempted  'loan'\n"));
}

TEST_F(Explain, LeavesOutTheNodesThatLocalityForbids) {
  folder.write("trace.csv",
               "job,submit,duration,gpus,app\nfirst,0,30,2,a\nstays,0,60,0,a\nnext,5,10,1,a\n");
  const std::string text = explain("next",
                                   "--set 'cluster.topology={nodes_per_rack: 1, racks_per_pod: 2}' "
                                   "--set 'scheduler.locality={within: rack, required: true}'");
  EXPECT_THAT(
      text, AllOf(HasSubstr("keeps it in rack 0"), ContainsRegex("refused for locality +1 +1 +1\n"),
                  ContainsRegex("with room +0 +0 +1\n"), ::testing::Not(HasSubstr("n-1"))));
}

TEST_F(Explain, WarnsOnlyIfAStoredFigureDiffers) {
  ASSERT_EQ(berth("run s.yaml --no-report --out r").status, 0);
  const std::string scenario = read("r/scenario.yaml");
  const std::size_t version = scenario.find("  berth: ");
  folder.write("r/scenario.yaml", scenario.substr(0, version) + "  berth: 0.0.1" +
                                      scenario.substr(scenario.find('\n', version)));
  const auto warnings_with = [&](const std::string& summary) {
    folder.write("r/summary.json", summary);
    const Outcome outcome = berth("explain r big");
    EXPECT_EQ(outcome.status, 0);
    return outcome.err;
  };
  EXPECT_EQ(warnings_with(R"({"jobs": {"total": 5}, "roles": {}})"), "");
  for (const char* summary : {R"({"jobs": {"total": 6}})", R"({"jobs": {"gone": 5}})", "{"}) {
    EXPECT_THAT(warnings_with(summary),
                AllOf(HasSubstr("is not the stored one"), HasSubstr("made by berth 0.0.1")))
        << summary;
  }
}

TEST_F(Explain, RefusesWhatItCannotReplay) {
  ASSERT_EQ(berth("run s.yaml --no-report --out r").status, 0);
  EXPECT_THAT(berth("explain r smal").err, HasSubstr("did you mean 'small'?"));
  EXPECT_THAT(berth("explain . big").err, HasSubstr("expected the folder that `berth run` wrote"));
  folder.write("trace.csv", read("trace.csv") + "late,50,1,1,0\n");
  const Outcome outcome = berth("explain r big");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("provenance.trace_sha256: the input has changed"));
}

}  // namespace
}  // namespace berth::testing
