#include "scenario/plan/spec.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "scenario/keys/check.hpp"
#include "scenario/keys/sections.hpp"
#include "scenario/tree/draft.hpp"
#include "scenario/tree/setting.hpp"

namespace berth::plan {
namespace {

using Kind = Setting::Kind;

// Makes each pool under `vary` a map with a name, which is how --set picks it.
void spell_out_pools(Setting& root) {
  Setting* vary = find_value(root, "plan.vary");
  if (vary == nullptr || !*vary) return;
  if (vary->kind != Kind::list) *vary = {Kind::list, "vary", "", {*vary}, vary->origin};
  for (Setting& item : vary->children) {
    if (item.kind != Kind::scalar) continue;
    item = {Kind::map, "", "", {{Kind::scalar, "name", item.text, {}, item.origin}}, item.origin};
  }
}

Setting take_targets(Setting& plan, Problems& problems) {
  Setting targets = plan["targets"];
  const std::size_t count = plan.erase("targets");
  if (count > 1) problems.add(targets.origin, "plan.targets", "repeated key");
  if (count == 0 && (!plan || plan.kind == Kind::map)) {
    problems.add(plan.origin, "plan.targets",
                 "missing; expected limits on summary keys, such as {wait.max: 0s}");
  }
  return targets;
}

void settle_seeds(Spec& spec, Setting& section, bool is_seed_set, Problems& problems) {
  const Setting& seeds = section["seeds"];
  if (seeds && seeds.children.empty())
    problems.add(seeds.origin, "plan.seeds", "found an empty list, expected one seed or more");
  // --seed takes the place of the file's list.
  if (!seeds || (is_seed_set && !seeds.origin.source->is_override)) {
    section.erase("seeds");
    spec.seeds = {spec.scenario.workload.seed};
  }
}

void check_scenario(const Spec& spec, Problems& problems) {
  if (const Setting& nodes = spec.scenario.document.tree()["cluster"]["nodes"]) {
    problems.add(nodes.origin, "cluster.nodes",
                 "found a node list, expected `cluster.pools`: a plan varies their counts");
  }
  if (const auto& inflate = spec.scenario.workload.inflate) {
    problems.add(
        inflate->at,
        "cannot be planned for, since its jobs grow with the fleet; expected a trace as it "
        "is, or `workload.load`");
  }
}

Setting stored_targets(std::span<const Target> targets) {
  Setting map{Kind::map, "targets"};
  for (const Target& target : targets) {
    Setting& limits = map.children.emplace_back(Setting{Kind::map, target.key});
    for (const auto& [name, limit] : {std::pair("min", target.min), {"max", target.max}}) {
      if (!limit) continue;
      limits.children.push_back(
          {Kind::scalar, name, fmt::format("{}{}", *limit, target.is_time ? "s" : "")});
    }
  }
  return map;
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

  Spec spec{.scenario = settle(std::move(draft.root), problems)};
  if (!plan.origin.source) {
    problems.throw_if_any();
    throw InputError(
        fmt::format("{}: plan: missing; expected targets, such as `plan: {{targets: {{wait.max: "
                    "0s}}}}`, or --set plan.targets.wait.max=0s",
                    printable(name)));
  }
  spec.scenario.name = result_name(name);
  spec.targets = Document(take_targets(plan, problems));
  const Key schema = scenario_schema(spec.scenario.scheduler.policies);
  Setting section = check(plan, *schema.find("plan"), problems);
  keys::Keys::fill(section, "plan", problems, [&](keys::Keys& keys) { declare_plan(keys, spec); });
  settle_seeds(spec, section, is_seed_set, problems);
  spec.section = Document(std::move(section));
  check_scenario(spec, problems);
  problems.throw_if_any();
  return spec;
}

Document with_plan(const Document& scenario, const Spec& spec, std::span<const Target> targets) {
  Setting root = scenario.tree();
  Setting& section = root.children.emplace_back(spec.section.tree());
  section.key = "plan";
  section.children.insert(section.children.begin(), stored_targets(targets));
  return Document(std::move(root));
}

}  // namespace berth::plan
