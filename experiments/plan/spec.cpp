#include "experiments/plan/spec.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "experiments/plan/keys.hpp"
#include "scenario/check.hpp"
#include "scenario/draft.hpp"
#include "scenario/override.hpp"
#include "scenario/quantity.hpp"

namespace berth::plan {
namespace {

using Kind = Setting::Kind;
using Type = Key::Type;

// Makes each pool under `vary` a map with a name, which is how --set picks it.
void spell_out_pools(Setting& root) {
  Setting* plan = root.find("plan");
  Setting* vary = plan != nullptr ? plan->find("vary") : nullptr;
  if (vary == nullptr || !*vary) return;
  if (vary->kind != Kind::list) *vary = {Kind::list, "vary", "", {*vary}, vary->origin};
  for (Setting& item : vary->children) {
    if (item.kind != Kind::scalar) continue;
    item = {Kind::map, "", "", {{Kind::scalar, "name", item.text, {}, item.origin}}, item.origin};
  }
}

Setting take_targets(Setting& plan, Problems& problems) {
  Setting targets = plan["targets"];
  const auto is_targets = [](const Setting& member) { return member.key == "targets"; };
  const auto count = std::erase_if(plan.children, is_targets);
  if (count > 1) problems.add(targets.origin, "plan.targets", "repeated key");
  if (count == 0 && (!plan || plan.kind == Kind::map)) {
    problems.add(plan.origin, "plan.targets",
                 "missing; expected limits on summary keys, such as {wait.max: 0s}");
  }
  return targets;
}

std::vector<Pool> bind_pools(const Setting& vary, const ClusterSpec& cluster, Problems& problems) {
  std::vector<Pool> pools;
  std::vector<std::string_view> names;
  for (const auto& [type, count] : cluster.pools) {
    pools.push_back(vary ? Pool{type, false, count, count} : Pool{type, true});
    names.emplace_back(type.pool);
  }
  for (const Setting& item : vary.children) {
    const Setting& name = item["name"];
    if (!name || pools.empty()) continue;
    const auto position = std::ranges::find(names, name.text) - names.begin();
    if (position == std::ssize(names)) {
      problems.add(name.origin, "plan.vary",
                   fmt::format("found {}, expected the name of a pool ({}){}", in_quotes(name.text),
                               list_of(names), did_you_mean(name.text, names)));
      continue;
    }
    Pool& pool = pools[position];
    if (std::exchange(pool.is_varied, true)) {
      problems.add(name.origin, "plan.vary",
                   fmt::format("found {} again, expected each pool once", in_quotes(name.text)));
    }
    pool.min = quantity::whole_number(item["min"].text).value_or(0);
    pool.max = quantity::whole_number(item["max"].text).value_or(kMaxNodes);
    if (pool.min > pool.max) {
      problems.add(item.origin, "plan.vary." + name.text,
                   fmt::format("found min {} and max {}, expected a min at or below the max",
                               pool.min, pool.max));
    }
  }
  if (!vary.children.empty() && !pools.empty() &&
      std::ranges::all_of(pools, [](const Pool& pool) { return pool.max == 0; }))
    problems.add(vary.origin, "plan.vary", "found no room for a node, expected a max above 0");
  return pools;
}

// In order, and each once.
template <class Value>
std::vector<Value> items_of(const Setting& list, const auto& parse) {
  std::vector<Value> values;
  for (const Setting& item : list.children) {
    const auto value = static_cast<Value>(parse(item.text));
    if (item && std::ranges::count(values, value) == 0) values.push_back(value);
  }
  return values;
}

std::vector<std::uint64_t> bind_seeds(Setting& plan, const Scenario& scenario, bool is_seed_set,
                                      Problems& problems) {
  const Setting& seeds = plan["seeds"];
  if (seeds && seeds.children.empty())
    problems.add(seeds.origin, "plan.seeds", "found an empty list, expected one seed or more");
  // --seed takes the place of the file's list.
  if (!seeds || (is_seed_set && !seeds.origin.source->is_override)) {
    std::erase_if(plan.children, [](const Setting& member) { return member.key == "seeds"; });
    return {scenario.scheduler.rules.seed};
  }
  return items_of<std::uint64_t>(
      seeds, [](const std::string& text) { return quantity::whole_number(text).value_or(0); });
}

void check_scenario(const Spec& spec, Problems& problems) {
  const Setting& root = spec.scenario.settings;
  if (const Setting& nodes = root["cluster"]["nodes"]) {
    problems.add(nodes.origin, "cluster.nodes",
                 "found a node list, expected `cluster.pools`: a plan varies their counts");
  }
  if (const auto& inflate = spec.scenario.workload.inflate) {
    problems.add(
        inflate->origin, "workload.inflate",
        "cannot be planned for, since its jobs grow with the fleet; expected a trace as it "
        "is, or `workload.load`");
  }
  if (spec.survives_rack && (spec.scenario.cluster.pooled || !root["cluster"]["topology"])) {
    problems.add(spec.settings["survive"].origin, "plan.survive",
                 "needs racks: expected `cluster.topology`, and a fleet that is not pooled");
  }
}

}  // namespace

Spec load_spec(const std::string& name, std::span<const std::string> overrides) {
  Draft draft = read_draft(name);
  Problems& problems = draft.problems;
  for (const std::string& assignment : overrides) {
    spell_out_pools(draft.root);
    apply_override(draft.root, assignment, draft.folder, problems);
  }
  Setting plan = draft.root["plan"];
  if (std::ranges::count(draft.root.children, "plan", &Setting::key) > 1)
    problems.add(plan.origin, "plan", "repeated key");
  const Setting& seed = draft.root["seed"];
  const bool is_seed_set = seed && seed.origin.source->is_override;

  Spec spec{.scenario = settle(draft)};
  if (!plan.origin.source) {
    problems.throw_if_any();
    throw InputError(
        fmt::format("{}: plan: missing; expected targets, such as `plan: {{targets: {{wait.max: "
                    "0s}}}}`, or --set plan.targets.wait.max=0s",
                    printable(name)));
  }
  spec.scenario.name = result_name(name);
  spec.targets = take_targets(plan, problems);
  const Key schema{.type = Type::map, .children = {plan_keys(*spec.scenario.scheduler.policies)}};
  spec.settings = check({.kind = Kind::map, .children = {plan}}, schema, problems)["plan"];

  const Setting& settings = spec.settings;
  spec.seeds = bind_seeds(spec.settings, spec.scenario, is_seed_set, problems);
  spec.pools = bind_pools(settings["vary"], spec.scenario.cluster, problems);
  spec.survives_rack = settings["survive"].text == "rack";
  spec.effort = quantity::number(settings["effort"].text).value_or(1);
  spec.policies = items_of<std::string>(settings["policies"], std::identity());
  spec.loads = items_of<double>(settings["loads"], [](const std::string& text) {
    return quantity::number(text).value_or(1);
  });
  check_scenario(spec, problems);
  problems.throw_if_any();
  return spec;
}

}  // namespace berth::plan
