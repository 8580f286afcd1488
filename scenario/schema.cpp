#include "scenario/schema.hpp"

#include "scenario/keys/sections.hpp"

namespace berth {

void keys::declare_scenario(Keys& keys, Scenario& scenario) {
  keys.add(scenario.workload.seed, whole("seed", "decides all that is random", 0, kMaxSeed, "1"));
  scenario.scheduler.rules.seed = scenario.workload.seed;
  keys.nest(scenario, declare_workloads, required(map("workload", "the jobs")));
  keys.nest(scenario, declare_cluster, required(map("cluster", "the fleet")));
  fit_rewrites(keys, scenario.workload, scenario.cluster);
  keys.nest(scenario, declare_scheduler, map("scheduler", "the rules and policies", ""));
  keys.nest(scenario, declare_period, map("period", "the part of the run that figures cover"));

  std::vector<std::string> measures;
  keys.add(measures, list("measure", "figures that take a further pass over the run",
                          choice("", "", {"stranded_cpu"})));
  if (!measures.empty()) scenario.wants_stranded_cpu = true;
  std::vector<std::filesystem::path> plugins;
  keys.add(plugins,
           list("plugins", "shared libraries that add policies", {.type = Key::Type::file}));
  scenario.other_inputs.insert(scenario.other_inputs.end(), plugins.begin(), plugins.end());

  // These two are taken out before the check, and read by scenario/sweep/ and scenario/plan/.
  keys.add(entries("sweep", "the values that `berth sweep` combines"));
  keys.nest(map("plan", "what `berth plan` searches for"), [&](Keys& inner) {
    plan::Spec scratch{.scenario = scenario};
    declare_plan(inner, scratch);
  });
  keys.nest(map(kProvenance, "what a stored scenario was run with"), [&](Keys& inner) {
    for (const auto& [name, help, field] : kProvenanceKeys)
      inner.add(scenario.provenance.*field, text(name, help));
  });
}

Key scenario_schema(const std::shared_ptr<const Registry>& policies) {
  Scenario scratch{.scheduler = {.policies = policies}};
  return keys::Keys::describe(keys::map("", "a scenario"),
                              [&](keys::Keys& keys) { declare_scenario(keys, scratch); });
}

const Key& scenario_schema() {
  static const Key schema = scenario_schema(built_in_policies());
  return schema;
}

std::vector<std::string_view> scheduler_key_names() {
  const auto policies = std::make_shared<Registry>();
  policies->kinds = {{.name = kQueueKind}};
  return keys::names_in(scenario_schema(policies).find("scheduler")->children);
}

}  // namespace berth
