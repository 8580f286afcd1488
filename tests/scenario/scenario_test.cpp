#include "scenario/scenario.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "scenario/keys/check.hpp"
#include "scenario/keys/sections.hpp"
#include "scenario/quantity.hpp"
#include "scenario/schema.hpp"
#include "scenario/tree/draft.hpp"
#include "scenario/tree/setting.hpp"
#include "tests/support/files.hpp"
#include "tests/support/input_error.hpp"

namespace berth {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string workload = "workload: {trace: t.csv}\n";
const std::string smallest = workload + "cluster: {pools: [{name: cn, count: 2, cpu: 1.5}]}\n";

class Scenarios : public ::testing::Test {
 protected:
  Scenario load(const std::string& text, const std::vector<std::string>& overrides = {}) const {
    folder.write("t.csv", "");
    return load_scenario(folder.write("s.yaml", text), overrides);
  }

  std::string errors(const std::string& text,
                     const std::vector<std::string>& overrides = {}) const {
    return testing::input_error_of([&] { load(text, overrides); });
  }

  berth::testing::ScratchFolder folder;
};

TEST(Quantity, TimesNeedUnits) {
  EXPECT_EQ(quantity::milliseconds("1.5h"), 5'400'000);
  EXPECT_EQ(quantity::milliseconds("0"), 0);
  EXPECT_EQ(quantity::milliseconds("90"), std::nullopt);
}

TEST_F(Scenarios, DefaultsAreFilledInAndSurviveBeingStored) {
  const Scenario scenario = load(smallest);
  EXPECT_EQ(scenario.workload.trace.path, folder.path() / "t.csv");
  EXPECT_EQ(scenario.cluster.pools.at(0).type, (NodeType{.pool = "cn", .cpu = 1500}));
  EXPECT_EQ(scenario.scheduler.rules.blocking, Blocking::skip);
  const std::string stored = scenario.document.stored({"1"});
  EXPECT_THAT(stored, HasSubstr("placement: {name: headroom, stranding: "));
  EXPECT_EQ(load(stored).document.stored({"1"}), stored);
}

TEST_F(Scenarios, OddNamesSurviveBeingStored) {
  const Scenario scenario = load(
      workload +
      R"(cluster: {pools: [{name: "a: #1", count: 1, gpu_model: "null", labels: {"k/x.y": "[v]"}}]})");
  EXPECT_EQ(load(scenario.document.stored({"1"})).cluster.pools.at(0).type,
            scenario.cluster.pools.at(0).type);
}

TEST_F(Scenarios, OverridesReachEveryKindOfKey) {
  const Scenario scenario = load(
      smallest + "scheduler: {placement: spread}\n",
      {"cluster.pools.cn.count=7", "cluster.pools.0.accepts=[CN, HN]", "cluster.pools.cn.cpu=null",
       "scheduler.placement.gpu=9", "scheduler.start_latency=2min", "workload.synthetic=dlrm",
       "workload.synthetic.scale=0.5", "seed=3"});
  EXPECT_EQ(scenario.cluster.pools.at(0).count, 7);
  EXPECT_EQ(scenario.cluster.pools.at(0).type, (NodeType{.pool = "cn", .accepts = {"CN", "HN"}}));
  EXPECT_EQ(scenario.scheduler.placement, "spread");
  EXPECT_THAT(scenario.scheduler.placement_parameters.numbers, ElementsAre(1, 1, 0, 9, 0));
  EXPECT_EQ(scenario.scheduler.constant_latency, 2 * kMinute);
  const SynthSpec synthetic = scenario.workload.synthetic.value_or(SynthSpec{});
  EXPECT_EQ(synthetic.scale, 0.5);
  EXPECT_EQ(synthetic.seed, 3);
}

TEST_F(Scenarios, AnchorsMergesAndWindowsLineEndsAreUnderstood) {
  const Scenario scenario = load(
      "\xEF\xBB\xBFworkload:\r\n  trace: t.csv\r\ncluster:\r\n  pools:\r\n    - &big {name: a, "
      "count: 1, memory: 1TiB}\r\n    - {<<: *big, name: b}\r\n");
  EXPECT_EQ(scenario.cluster.pools.at(1).type, (NodeType{.pool = "b", .memory = 1024 * kGiB}));
}

TEST_F(Scenarios, AllErrorsComeAtOnceWithTheirLines) {
  const std::string message = errors(R"(workload:
  trace: tt.csv
cluster:
  pools:
    - {name: cn, count: -1, memory: 512}
    - {name: cn, count: 1, cpus: 4}
scheduler:
  placement: bestfit
  queue: fifo
  queue: sjf
)");
  for (const char* expected :
       {"s.yaml:2: workload.trace: there is no file", "did you mean 't.csv'?",
        "s.yaml:5: cluster.pools.cn.count: found '-1', expected a whole number from 0 to 5000000",
        "s.yaml:5: cluster.pools.cn.memory: found '512', expected a size with a unit",
        "s.yaml:6: cluster.pools.cn.cpus: unknown key; did you mean 'cpu'?",
        "s.yaml:6: cluster.pools: found the name 'cn' again",
        "s.yaml:8: scheduler.placement: found 'bestfit', expected one of headroom, first-fit,",
        "did you mean 'best-fit'?",
        "s.yaml:10: scheduler.queue: repeated key; it is also on line 9"}) {
    EXPECT_THAT(message, HasSubstr(expected));
  }
}

TEST_F(Scenarios, BadOverridesAreNamed) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"seed", "--set: found 'seed', expected KEY=VALUE"},
      {"seed.x=1", "--set: seed: found a map, expected a whole number"},
      {"cluster.pools.cm.count=1",
       "found 'cm', expected the position or the name of an item (cn); did you mean 'cn'?"},
      {"cluster.pools.cn.count=1.5", "--set: cluster.pools.cn.count: found '1.5'"},
      {"cluster.pools.cn.count=0", "found 0 nodes in all"},
      {"cluster.pools.cn.count=1000000000", "expected a whole number from 0 to 5000000"},
      {"cluster.pools.cn.gpus=6500", "expected at most 128 on one node, or `pooled: true`"},
      {"cluster.pools.cn.accepts=CN,HN", "expected a list of roles"},
      {"cluster.pools=[", "cannot be read as YAML"},
      {"scheduler.start_latency=30", "expected off, recorded or a time with a unit"},
      {"scheduler.placement={name: first-fit, cpu: 1}", "scheduler.placement.cpu: unknown key"},
      {"scheduler.estimator=histroy", "did you mean 'history'?"},
      {"scheduler.locality=rack", "needs racks"},
      {"cluster.pools.cn.cpu=", "found '', expected a number"},
      {"workload.trace=null", "found none of trace and synthetic"},
  };
  for (const auto& [assignment, expected] : cases)
    EXPECT_THAT(errors(smallest, {assignment}), HasSubstr(expected));
}

TEST_F(Scenarios, WhatIsNotAScenarioIsRefused) {
  EXPECT_THAT(errors(""), HasSubstr("s.yaml: cluster: missing"));
  EXPECT_THAT(errors("job,submit\n1,2\n"), HasSubstr("to replay a trace"));
  EXPECT_THAT(errors("workload:\n\ttrace: t.csv\n"), HasSubstr("not tabs"));
  EXPECT_THAT(errors(smallest + "---\n" + smallest),
              HasSubstr("s.yaml:4: cannot be read as YAML: a second document"));
  EXPECT_THAT(errors(smallest + "seed:\n"), HasSubstr("s.yaml:3: seed: found nothing"));
  EXPECT_THAT(errors("a: &a [*a, *a]\n"), HasSubstr("passes the limit"));
}

// Kinds of the test's own, so that it does not depend on the defaults of berth's.
class Kinds : public Scenarios {
 protected:
  Kinds() {
    static constexpr std::array<Time, 2> kLevels{kHour, 2 * kHour};
    const auto round = [](double preset) {
      return Parameter{"round", preset, 1, 1e9, "", Parameter::Kind::time};
    };
    policies_->kinds.resize(1);
    policies_->kinds.push_back(
        {.name = "brisk", .parameters = {round(500)}, .placement = "first-fit"});
    policies_->kinds.push_back(
        {.name = "tiered",
         .parameters = {round(kMinute),
                        {"levels", 0, 1, 1e9, "", Parameter::Kind::times, {}, kLevels}},
         .uses_estimator = false});
  }

  Scenario read(const std::string& text, const std::vector<std::string>& overrides = {}) const {
    folder.write("t.csv", "");
    Draft draft = read_draft(folder.write("s.yaml", text));
    for (const std::string& assignment : overrides)
      apply_override(draft.root, assignment, draft.folder, draft.problems);
    Scenario scenario{.scheduler = {.policies = policies_}};
    scenario.document = Document(check(draft.root, scenario_schema(policies_), draft.problems));
    keys::Keys::fill(scenario.document.tree(), "", draft.problems,
                     [&](keys::Keys& keys) { declare_scenario(keys, scenario); });
    draft.problems.throw_if_any();
    return scenario;
  }

  std::string refusal(const std::string& text, const std::vector<std::string>& overrides) const {
    return testing::input_error_of([&] { read(text, overrides); });
  }

 private:
  std::shared_ptr<Registry> policies_ = std::make_shared<Registry>();
};

TEST_F(Kinds, EachHasItsOwnKeysAndDefaults) {
  const SchedulerSpec brisk =
      read(smallest, {"scheduler={kind: brisk, restart_cost: 3s}"}).scheduler;
  EXPECT_THAT(brisk.kind_parameters.numbers, ElementsAre(500));
  EXPECT_EQ(brisk.placement, "first-fit");
  EXPECT_EQ(brisk.rules.restart_cost, 3 * kSecond);

  const Scenario tiered = read(smallest, {"scheduler.kind=tiered"});
  EXPECT_THAT(tiered.scheduler.kind_parameters.numbers, ElementsAre(kMinute, 0));
  EXPECT_THAT(tiered.scheduler.kind_parameters.times, ElementsAre(kHour, 2 * kHour));
  EXPECT_EQ(tiered.scheduler.estimator, "requested");
  EXPECT_EQ(tiered.document.spelling("scheduler.estimator"), "");
  EXPECT_THAT(
      read(smallest, {"scheduler={kind: tiered, levels: 5s}"}).scheduler.kind_parameters.times,
      ElementsAre(5 * kSecond));
}

TEST_F(Kinds, WhatAKindDoesNotUseIsRefused) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"{kind: brisk, queue: fifo}",
       "scheduler.queue: the kind 'brisk' does not use this key; expected a kind that does, such "
       "as 'queue'"},
      {"{kind: tiered, estimator: history}", "scheduler.estimator: the kind 'tiered' does not"},
      {"{restart_cost: 0}", "scheduler.restart_cost: the kind 'queue' does not"},
      {"{kind: tiered, levels: [2h, 2h]}", "found '2h', expected a time above the one before it"},
      {"{kind: tired}", "did you mean 'tiered'?"}};
  for (const auto& [scheduler, message] : cases)
    EXPECT_THAT(refusal(smallest, {std::string("scheduler=") + scheduler}), HasSubstr(message));
  EXPECT_THAT(refusal(smallest, {"scheduler.kind=brisk", "workload.inflate=100"}),
              HasSubstr("expected `scheduler.kind: queue`"));
}

TEST_F(Kinds, AStoredScenarioTakesAnotherKindUnlessItsKeysWereChosen) {
  const auto stored = [&](const char* scheduler) {
    return read(smallest + scheduler).document.stored({"1"});
  };
  EXPECT_EQ(read(stored(""), {"scheduler.kind=tiered"}).scheduler.kind, "tiered");
  EXPECT_EQ(read(stored("scheduler: {kind: tiered, restart_cost: 0}"), {"scheduler.kind=queue"})
                .scheduler.kind,
            "queue");
  EXPECT_THAT(refusal(stored("scheduler: {blocking: strict}"), {"scheduler.kind=tiered"}),
              HasSubstr("scheduler.blocking: the kind 'tiered' does not use this key"));
}

TEST_F(Scenarios, ADocumentCanBeChangedAndReadAgain) {
  // The pools' names are each other's positions.
  const Document first =
      load(workload + "cluster: {pools: [{name: 1, count: 1}, {name: 0, count: 1}]}").document;
  const std::array<std::string, 2> counts{"3", "4"};
  const Scenario changed =
      first.with("seed", "9").with_each("cluster.pools", "count", counts).scenario();
  EXPECT_EQ(changed.workload.seed, 9);
  EXPECT_EQ(changed.cluster.pools.at(0).count, 3);
  EXPECT_EQ(changed.cluster.pools.at(1).count, 4);
  EXPECT_NE(changed.document.identity(), first.identity());
  EXPECT_EQ(changed.document.identity("workload"), first.identity("workload"));
  EXPECT_EQ(load(first.stored({"1", "hash"})).document.identity(), first.identity());
  EXPECT_THAT(testing::input_error_of([&] { first.with("seed", "x").scenario(); }),
              HasSubstr("seed: found 'x'"));
}

void expect_documented(const Key& key, const std::string& manual) {
  for (const Key& list : key.or_list) expect_documented(list, manual);
  if (!key.variants.empty()) expect_documented({.children = key.variants}, manual);
  for (const Key& child : key.children) {
    const bool has_name = !child.name.empty() && key.type != Key::Type::list;
    EXPECT_TRUE(!has_name || manual.find(std::string(child.name) + '`') != std::string::npos)
        << child.name;
    expect_documented(child, manual);
  }
}

TEST(Schema, EveryKeyIsInTheManual) {
  const std::filesystem::path docs = BERTH_SOURCE_DIR "/docs";
  std::string manual;
  for (const char* page :
       {"scenarios.md", "policies.md", "rules.md", "planning.md", "formats/operators.md"})
    manual += berth::testing::read_file(docs / page);
  expect_documented(scenario_schema(), manual);
}

}  // namespace
}  // namespace berth
