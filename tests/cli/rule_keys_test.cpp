// The scenario keys for node changes, failures, quotas and anti-affinity.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cli/program.hpp"

namespace berth::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class RuleKeys : public Program {
 protected:
  RuleKeys() {
    folder.write("trace.csv",
                 "job,submit,duration,gpus,app,user\n"
                 "a,0,7200,2,web,u1\n"
                 "b,0,7200,1,search,u1\n"
                 "c,0,7200,1,web,u2\n");
    folder.write("s.yaml", R"(
workload: {trace: trace.csv}
cluster:
  pools: [{name: n, count: 4, gpus: 2}]
  topology: {nodes_per_rack: 2}
scheduler: {placement: first-fit}
)");
  }

  std::string placements(const std::string& flags) const {
    const Outcome outcome = berth("run s.yaml --out r " + flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read("r/placements.csv");
  }
};

TEST_F(RuleKeys, AnOutageMakesASecondAttempt) {
  EXPECT_THAT(placements("--set 'cluster.changes={kind: outage, at: 50min, rack: 0}' --set "
                         "scheduler.checkpoint=20min"),
              AllOf(HasSubstr("\na,1,web,,n-0,0,3000,"), HasSubstr("\na,2,web,,n-2,3000,7800,")));
  EXPECT_THAT(read("r/jobs.csv"), HasSubstr("\na,web,,u1,finished,0,0,0,7800,0,,,,2,"));
  // Four GPUs, each for the ten minutes since its checkpoint.
  EXPECT_THAT(read("r/summary.json"),
              AllOf(HasSubstr("\"by_failure\": 3"), HasSubstr("\"lost_gpu_hours\": 0.66666")));
  ASSERT_EQ(berth("run r/scenario.yaml --out again").status, 0);
  EXPECT_EQ(read("again/placements.csv"), read("r/placements.csv"));
}

TEST_F(RuleKeys, AddedNodesAreTheLastOfTheirPool) {
  EXPECT_THAT(placements("--set 'cluster.changes={kind: add, at: 1h, pool: n, count: 3}'"),
              AllOf(HasSubstr("\na,1,web,,n-0,0,"), HasSubstr("\nb,1,search,,n-1,3600,")));
}

TEST_F(RuleKeys, FailuresFollowTheSeedAndAlwaysLetARunEnd) {
  const std::string often = "--set 'cluster.failures={mtbf: 20min, repair: 1min}'";
  const std::string first = placements(often);
  EXPECT_THAT(first, HasSubstr("\na,3,"));
  EXPECT_THAT(read("r/summary.json"), HasSubstr("\"finished\": 3"));
  EXPECT_EQ(placements(often), first);
  EXPECT_NE(placements(often + " --seed 2"), first);
}

TEST_F(RuleKeys, NamesFindTheirAppsAndUsers) {
  EXPECT_THAT(placements("--set 'scheduler.anti_affinity={apps: [web, search], within: rack}'"),
              AllOf(HasSubstr("\nb,1,search,,n-2,"), HasSubstr("\nc,1,web,,n-1,")));
  EXPECT_THAT(placements("--set 'scheduler.anti_affinity={app: \"*\", within: rack}'"),
              HasSubstr("\nc,1,web,,n-2,"));
  EXPECT_THAT(placements("--set 'scheduler.quotas={gpus: {u1: 2.5}}'"),
              AllOf(HasSubstr("\nb,1,search,,n-0,7200,"), HasSubstr("\nc,1,web,,n-1,0,")));
  EXPECT_THAT(read("r/summary.json"),
              HasSubstr("\"u1\": {\n        \"quota\": 2.5,\n        \"peak_gpus\": 2.0,"));
}

TEST_F(RuleKeys, ContradictionsAndUnknownNamesAreErrors) {
  for (const auto& [flags, message] :
       {std::pair("'scheduler.anti_affinity={apps: [web, serch]}'", "did you mean 'search'?"),
        {"'scheduler.anti_affinity={apps: [web, web]}'", "found 'web' twice"},
        {"'scheduler.anti_affinity={apps: [web, search], max: 2}'", "found max beside apps"},
        {"'scheduler.anti_affinity={app: web, within: pod}' --set cluster.topology=null",
         "needs racks"},
        {"'scheduler.anti_affinity={app: web}' --set cluster.pooled=true", "needs nodes"},
        {"'scheduler.quotas={by: team, default: 1}'", "the trace names no teams"},
        {"'scheduler.quotas={borrow: true}'", "found no quota"},
        {"'cluster.changes={kind: drain, at: 0, rack: 2}'", "expected a rack from 0 to 1"},
        {"'cluster.changes={kind: drain, at: 0, nodes: n-9}'", "expected a node of the fleet"},
        {"'cluster.changes={kind: add, at: 1h, pool: n, count: 5}'",
         "at most the pool's own count of 4"},
        {"'cluster.changes={kind: add, at: 1h, pool: n, rack: 0}'", "expected exactly one"},
        {"'cluster.failures={mtbf: 1s, repair: 0, until: 1000d}'", "more than the limit"},
        {"scheduler.preemption=true --set workload.inflate=100", "contradicts workload.inflate"}}) {
    expect_refusal(std::string("run s.yaml --set ") + flags, message);
  }
}

TEST_F(RuleKeys, TheBundledExamplesShowTheirEffects) {
  for (const auto& [name, effect] : {std::pair("failures", "by failures"),
                                     {"maintenance", "by failures"},
                                     {"quotas", "by preemption"},
                                     {"anti-affinity", "anti_affinity"}}) {
    EXPECT_THAT(berth(std::string("run --no-report --out r ") + name).out, HasSubstr(effect))
        << name;
  }
}

}  // namespace
}  // namespace berth::testing
