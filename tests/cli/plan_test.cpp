#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace berth::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Planning : public Program {
 protected:
  // `jobs` are rows of job,submit,duration,deletion,cpu,role.
  void given(const std::string& jobs, const std::string& pools = "{name: n, count: 1, cpu: 8}") {
    std::string rows = "job,submit,duration,deletion,cpu,role,instances\n";
    for (const char byte : jobs) rows += byte == ';' ? ",1\n" : std::string(1, byte);
    folder.write("t.csv", rows);
    folder.write("s.yaml",
                 "workload: {trace: t.csv}\ncluster:\n  pools: [" + pools +
                     "]\nscheduler: {placement: first-fit}\nplan:\n  targets: {wait.max: 0s}\n");
  }

  Outcome plan(const std::string& targets, const std::string& flags = "") const {
    return berth("plan s.yaml --out out --json --no-report --set 'plan.targets=" + targets + "' " +
                 flags);
  }

  // What stands at `pointer` as text, or the error.
  static std::string value(const Outcome& outcome, const std::string& pointer) {
    if (outcome.status != 0) return outcome.err;
    return nlohmann::json::parse(outcome.out).at(nlohmann::json::json_pointer(pointer)).dump();
  }
  std::string nodes(const std::string& targets, const std::string& flags = "") const {
    return value(plan(targets, flags), "/nodes");
  }
};

TEST_F(Planning, TheConfigurationLpSeesWhatTotalsMiss) {
  given("a,0,10,,5,X;b,1,10,,5,X;c,2,10,,5,X;");
  const Outcome outcome = plan("{wait.max: 0s}");
  EXPECT_EQ(value(outcome, "/pools/n/count"), "3");
  EXPECT_EQ(value(outcome, "/lower_bound"), "3.0");
  EXPECT_EQ(value(outcome, "/gap"), "0.0");
  EXPECT_EQ(value(outcome, "/bound/method"), "\"configuration-lp\"");
  EXPECT_EQ(value(outcome, "/pools/n/one_fewer/reason"), "\"cpu\"");
  EXPECT_EQ(read("out/plan.json"), outcome.out);
  EXPECT_EQ(nodes("{wait.max: 8s}"), "2");
  EXPECT_EQ(nodes("{wait.max: 18s}"), "1");
  EXPECT_EQ(nodes("{wait.mean: 9s}"), "1");
  EXPECT_EQ(nodes("{wait.mean: 8999ms}"), "2");
}

TEST_F(Planning, AJobThatNeverStartsIsAMiss) {
  given("a,0,,,8,X;b,1,,5,8,Y;");
  for (const std::string targets : {"{wait.max: 1w}", "{wait.mean: 1w}", "{wait.p90: 1w}",
                                    "{jct.max: 1w}", "{makespan: 1w}", "{roles.Y.wait.p50: 1w}"})
    EXPECT_EQ(nodes(targets), "2") << targets;
  for (const std::string targets : {"{wait.p50: 0s}", "{jobs.never_started: 1, makespan: 1w}",
                                    "{roles.X.wait.max: 0s}", "{wait.zero_share: {min: 50%}}"})
    EXPECT_EQ(nodes(targets), "1") << targets;
  EXPECT_THAT(plan("{wait.p50: 0s}").err, HasSubstr("leaves 1 job never started"));
}

TEST_F(Planning, PreexistingJobsAndThoseOfNoLengthNeedRoomToo) {
  given("a,,,10,8,X;b,,,,8,X;c,20,1,,0,X;");
  EXPECT_EQ(nodes("{wait.max: 9s}"), "2");
  EXPECT_EQ(nodes("{wait.max: 10s}"), "1");
  given("a,0,,,8,X;b,5,,5,8,X;");
  const Outcome outcome = plan("{wait.max: 0s}");
  EXPECT_EQ(value(outcome, "/nodes"), "2");
  EXPECT_EQ(value(outcome, "/lower_bound"), "1.0");
}

TEST_F(Planning, EachWorkloadOfAListCanHaveItsOwnTargets) {
  given("a,0,10,,8,X;b,0,10,,8,X;");
  const std::string both =
      "--set 'workload=[{name: one, trace: t.csv}, {name: two, trace: t.csv}]'";
  EXPECT_EQ(nodes("{workloads.one.wait.max: 0s}", both), "2");
  const Outcome outcome = plan("{workloads.two.wait.max: 0s}", both);
  EXPECT_EQ(value(outcome, "/nodes"), "4");
  EXPECT_EQ(value(outcome, "/lower_bound"), "2.0");
}

TEST_F(Planning, PoolsAreTradedByPriceWithinTheirLimits) {
  given("a,0,9,,4,X;b,0,9,,4,X;c,0,9,,4,X;d,0,9,,4,X;",
        "{name: big, count: 9, cpu: 8, price: 5}, {name: small, count: 0, cpu: 4, price: 2}");
  EXPECT_EQ(value(plan("{wait.max: 0s}"), "/pools/big/count"), "0");
  const auto cost = [&](const std::string& flags) {
    return value(plan("{wait.max: 0s}", flags), "/cost");
  };
  EXPECT_EQ(cost(""), "8.0");
  EXPECT_EQ(cost("--set 'plan.vary=[big, small]' --set plan.vary.small.max=3"), "9.0");
  EXPECT_EQ(cost("--set 'plan.vary=[{name: big, min: 2}, small]'"), "10.0");
  EXPECT_EQ(cost("--set plan.vary=small"), "45.0");
}

TEST_F(Planning, ABudgetIsOneMoreTarget) {
  given("a,0,9,,8,X;b,0,9,,8,X;c,0,9,,8,X;", "{name: n, count: 90, cpu: 8, price: 10}");
  EXPECT_EQ(nodes("{wait.max: 0s, cluster.cost_per_hour: 30}"), "3");
  EXPECT_EQ(plan("{wait.max: 0s, cluster.cost_per_hour: 29}").status, 3);
}

TEST_F(Planning, NoFleetIsStatus3WithTheJobsAndTheReason) {
  given("a,0,10,,8,X;b,0,10,,8,X;");
  const auto refusal = [&](const std::string& targets, const std::string& flags = "") {
    const Outcome outcome = plan(targets, flags);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "out"));
    return outcome.err;
  };
  EXPECT_THAT(refusal("{wait.max: 0s}", "--set 'plan.vary={name: n, max: 1}'"),
              AllOf(HasSubstr("no fleet meets"), HasSubstr("1 job held up by cpu: 'b'"),
                    HasSubstr("at its max of 1")));
  EXPECT_THAT(refusal("{jct.max: 9s}"), HasSubstr("more nodes cannot help"));
  given("a,0,10,,8,X;huge,0,10,,9,X;");
  EXPECT_THAT(refusal("{wait.max: 0s}"),
              HasSubstr("1 job would not fit even the empty fleet (cpu): 'huge'"));
}

TEST_F(Planning, BadSettingsAreNamed) {
  given("a,0,10,,8,X;");
  const auto error = [&](const std::string& targets, const std::string& flags = "") {
    const Outcome outcome = plan(targets, flags);
    EXPECT_EQ(outcome.status, 2) << targets << flags;
    return outcome.err;
  };
  EXPECT_THAT(error("{wiat.max: 0s, wait.p99: 60, allocation.cpu.mean: {min: 80}}"),
              AllOf(HasSubstr("did you mean 'wait.max'?"), HasSubstr("a time with a unit"),
                    HasSubstr("a share from 0 to 1")));
  EXPECT_THAT(error("{roles.Z.wait.max: 0s}"), HasSubstr("did you mean 'roles.X.wait.max'?"));
  EXPECT_THAT(error("{wait.max: {min: 2s, max: 1s}}"), HasSubstr("a min above the max"));
  EXPECT_THAT(error("{}"), HasSubstr("expected limits on summary keys"));
  EXPECT_THAT(
      error("{wait.max: 0s}", "--set plan.vary=m --set plan.survive=rack --set plan.seed=1"),
      AllOf(HasSubstr("expected the name of a pool ('n')"), HasSubstr("needs racks"),
            HasSubstr("did you mean 'seeds'?")));
  EXPECT_THAT(berth("plan demo").err, HasSubstr("plan: missing"));
}

TEST_F(Planning, RunAndSweepLeaveThePlanAside) {
  given("a,0,10,,8,X;");
  EXPECT_EQ(berth("run s.yaml --no-report --set plan.targets.nonsense=1").err, "");
  EXPECT_EQ(berth("sweep s.yaml --no-report --set 'sweep.seed=[1, 2]'").status, 0);
}

TEST_F(Planning, ALostRackNeedsARackToSpare) {
  given("a,0,,,8,X;b,1,,,8,X;c,2,,,8,X;");
  const std::string flags = "--set cluster.topology.nodes_per_rack=2 --set plan.survive=rack";
  const Outcome outcome = plan("{wait.max: 0s}", flags);
  EXPECT_EQ(value(outcome, "/nodes"), "5");
  EXPECT_EQ(value(outcome, "/rack_losses_survived"), "3");
  EXPECT_THAT(outcome.out, HasSubstr("if rack 1 is lost at 2 s"));
  // Half of the jobs may be missed, but none that was evicted.
  EXPECT_EQ(nodes("{wait.p50: 0s}", flags), "4");
  EXPECT_EQ(berth("plan rack-loss-plan --set workload.synthetic.scale=0.005 --no-report").status,
            0);
}

TEST_F(Planning, TheFolderIsTheSameOnAnyThreadsAndReplays) {
  const std::string command =
      "plan demo-plan --set workload.synthetic.scale=0.004 --set plan.effort=0.01 ";
  ASSERT_EQ(berth(command + "--jobs 1 --out one").status, 0);
  ASSERT_EQ(berth(command + "--jobs 3 --out three --backend scalar").status, 0);
  ASSERT_EQ(berth(command + "--jobs 16 --out many").status, 0);
  EXPECT_TRUE(files_in("one") == files_in("three"));
  EXPECT_TRUE(files_in("one") == files_in("many"));
  EXPECT_THAT(read("one/report.html"),
              AllOf(HasSubstr("Cost against delay"), HasSubstr("What binds in each pool"),
                    HasSubstr("kube-least-allocated"), HasSubstr("1.3×")));

  EXPECT_EQ(berth("run one/scenario.yaml --json --no-report").out, read("one/summary.json"));
  const Outcome again = berth("plan one/scenario.yaml --json --no-report --out again");
  EXPECT_THAT(again.out, Not(HasSubstr("policies")));
  EXPECT_EQ(read("again/scenario.yaml"), read("one/scenario.yaml"));
}

TEST_F(Planning, TheRealTraceIsWithinOnePercentOfItsBound) {
  SKIP_WITHOUT_REAL_DATA();
  const Outcome outcome = berth(
      "plan dlrm --set scheduler.placement=headroom --set plan.targets.wait.max=0s --json "
      "--no-report");
  EXPECT_EQ(value(outcome, "/lower_bound"), "2503.0");
  EXPECT_LT(std::stod(value(outcome, "/gap")), 0.01);
}

}  // namespace
}  // namespace berth::testing
