// The keys under `plan`.
#include <fmt/core.h>

#include "base/text.hpp"
#include "scenario/keys/sections.hpp"

namespace berth::keys {
namespace {

void declare_varied_pool(Keys& keys, std::vector<plan::Pool>& pools) {
  constexpr std::string_view kList = "plan.vary";
  plan::Pool varied{.is_varied = true};
  const Written name = keys.add(required(text("name", "the pool")));
  keys.add(varied.min, whole("min", "its fewest nodes", 0, kMaxNodeCount));
  keys.add(varied.max, whole("max", "its most nodes", 0, kMaxNodeCount));
  if (!name || pools.empty()) return;

  std::vector<Name> names(pools.size());
  std::ranges::transform(pools, names.begin(),
                         [](const plan::Pool& pool) { return Name(pool.type.pool); });
  const auto position = std::ranges::find(names, name.text) - names.begin();
  if (position == std::ssize(names)) {
    return keys.refuse(name,
                       expected(name, fmt::format("the name of a pool ({}){}", list_of(names),
                                                  did_you_mean(name.text, names))),
                       kList);
  }
  if (pools[position].is_varied)
    keys.refuse(name, fmt::format("found {} again, expected each pool once", in_quotes(name.text)),
                kList);
  if (varied.min > varied.max) {
    keys.refuse(keys.at(),
                fmt::format("found min {} and max {}, expected a min at or below the max",
                            varied.min, varied.max));
  }
  varied.type = pools[position].type;
  pools[position] = std::move(varied);
}

// Keeps the first of equal values.
void drop_repeats(auto& values) {
  for (const auto& value : std::exchange(values, {})) {
    if (std::ranges::count(values, value) == 0) values.push_back(value);
  }
}

}  // namespace

void declare_plan(Keys& keys, plan::Spec& spec) {
  const ClusterSpec& cluster = spec.scenario.cluster;
  for (const auto& [type, count] : cluster.pools) spec.pools.push_back({type, false, count, count});
  const Written vary = keys.nest(
      list("vary", "the pools whose counts are searched, if not all", with_shorthand(map("", ""))),
      [&](Keys& item) { declare_varied_pool(item, spec.pools); });
  for (plan::Pool& pool : spec.pools) {
    if (!vary) pool = {pool.type, true};
  }
  if (!spec.pools.empty() && std::ranges::max(spec.pools, {}, &plan::Pool::max).max == 0)
    keys.refuse(vary, "found no room for a node, expected a max above 0");

  // Only a run tells which keys there are, so read_targets() reads these.
  keys.add(text("targets", "limits on keys of a run's summary, such as wait.p99: 10min"));
  keys.add(spec.seeds, list("seeds", "the targets must hold on each", whole("", "", 0, kMaxSeed)));
  const Written survive =
      keys.choose(spec.survives_rack, "survive", "the loss that the fleet must bear",
                  {{"none", false}, {"rack", true}}, "none");
  if (spec.survives_rack && (cluster.pooled || !cluster.topology))
    keys.refuse(survive, kNeedsTopology);
  keys.add(spec.effort, number("effort", "scales the search's spare trials", 0, 1000, "1"));
  keys.add(spec.policies,
           list("policies", "for the report to compare",
                choice("", "", names_in(spec.scenario.scheduler.policies->placements)),
                "headroom|best-fit|first-fit|kube-least-allocated"));
  keys.add(spec.loads, list("loads", "multiples of the load, for the report to compare",
                            number("", "", 1, 1000), "1|1.3|2"));
  drop_repeats(spec.seeds);
  drop_repeats(spec.policies);
  drop_repeats(spec.loads);
}

}  // namespace berth::keys
