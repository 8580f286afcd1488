#include "experiments/plan/keys.hpp"

#include "policies/registry.hpp"
#include "scenario/key_builders.hpp"
#include "sim/model/fleet.hpp"

namespace berth::plan {

Key plan_keys(const Registry& policies) {
  using namespace keys;
  using Type = Key::Type;
  constexpr auto kMaxNodeCount = static_cast<double>(kMaxNodes);
  const Key pool = with_shorthand(
      parent("", Type::map, "",
             {{.name = "name", .help = "the pool", .required = true},
              ranged("min", Type::whole_number, "its fewest nodes", 0, kMaxNodeCount),
              ranged("max", Type::whole_number, "its most nodes", 0, kMaxNodeCount)}));
  Key policy{.type = Type::choice};
  for (const PlacementInfo& placement : policies.placements) policy.words.push_back(placement.name);
  return parent(
      "plan", Type::map, "what `berth plan` searches for",
      {parent("vary", Type::list, "the pools whose counts are searched, if not all", {pool}),
       {.name = "targets", .help = "limits on keys of a run's summary, such as wait.p99: 10min"},
       parent("seeds", Type::list, "the targets must hold on each",
              {ranged("", Type::whole_number, "", 0, 1e18)}),
       choice("survive", "the loss that the fleet must bear", {"none", "rack"}, "none"),
       ranged("effort", Type::number, "scales the search's spare trials", 0, 1000, "1"),
       with_preset(parent("policies", Type::list, "for the report to compare", {policy}),
                   "headroom|best-fit|first-fit|kube-least-allocated"),
       with_preset(parent("loads", Type::list, "multiples of the load, for the report to compare",
                          {ranged("", Type::number, "", 1, 1000)}),
                   "1|1.3|2")});
}

}  // namespace berth::plan
