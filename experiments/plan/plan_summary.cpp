#include "experiments/plan/plan.hpp"
#include "run/results/run_summary.hpp"

namespace berth::plan {
namespace {

void add_pool(const Summary::Key& root, const Plan& plan, std::size_t index) {
  const Pool& pool = plan.spec.pools[index];
  root["count"].set(plan.counts[index]);
  root["price"].set(pool.price());
  root["varied"].set(pool.is_varied);
  for (const Resource resource : kResources)
    root["peak"][name_of(resource)].set(plan.uses[index].peak[resource]);
  const std::optional<Shortfall>& shortfall = plan.one_fewer[index];
  if (!shortfall) return root["one_fewer"].set(Summary::Value());
  const Summary::Key fewer = root["one_fewer"];
  fewer["fails"].set(shortfall->target);
  fewer["detail"].set(shortfall->what);
  fewer["jobs"].set(shortfall->jobs());
  if (shortfall->groups.empty()) return fewer["reason"].set(Summary::Value());
  const std::optional<Reason>& reason = shortfall->groups.front().reason;
  fewer["reason"].set(reason ? std::optional(name_of(*reason)) : std::nullopt);
}

void add_fleet(const Summary::Key& root, const Plan& plan, const std::optional<Counts>& counts) {
  if (!counts) {
    root["pools"].set(Summary::Value());
    root["cost"].set(Summary::Value());
    return;
  }
  for (std::size_t pool = 0; pool < counts->size(); ++pool)
    root["pools"][plan.spec.pools[pool].type.pool]["count"].set((*counts)[pool]);
  root["cost"].set(plan.bound.space.cost(*counts));
}

void add_studies(Summary& summary, const Plan& plan, const Studies& studies) {
  for (const Alternative& alternative : studies.policies)
    add_fleet(summary["policies"][alternative.policy], plan, alternative.counts);
  summary["loads"].set(Summary::List{});
  for (std::size_t index = 0; index < studies.loads.size(); ++index) {
    const Alternative& alternative = studies.loads[index];
    const Summary::Key root = summary["loads"][index];
    root["load"].set(alternative.load);
    add_fleet(root, plan, alternative.counts);
    root["lower_bound"].set(alternative.lower_bound);
  }
}

}  // namespace

Summary summarize(const Plan& plan) {
  Summary summary;
  summary["format"].set(kResultFormat);
  for (std::size_t pool = 0; pool < plan.counts.size(); ++pool)
    add_pool(summary["pools"][plan.spec.pools[pool].type.pool], plan, pool);
  summary["nodes"].set(nodes_in(plan.counts));
  summary["cost"].set(plan.cost());
  summary["lower_bound"].set(plan.lower_bound());
  summary["gap"].set(plan.gap());
  summary["bound"]["method"].set(name_of(plan.bound.method));
  for (std::size_t pool = 0; pool < plan.counts.size(); ++pool)
    summary["bound"]["pools"][plan.spec.pools[pool].type.pool].set(plan.bound.counts[pool]);
  add_period(plan.replay, summary);
  summary["foreknowledge"].set(plan.replay.foreknowledge());
  summary["exhaustive"].set(plan.is_exhaustive);
  summary["fleets_tried"].set(static_cast<std::int64_t>(plan.fleets_tried));
  summary["rack_losses_survived"].set(std::ssize(plan.losses));
  for (std::size_t seed = 0; seed < plan.spec.seeds.size(); ++seed)
    summary["seeds"][seed].set(static_cast<std::int64_t>(plan.spec.seeds[seed]));
  for (std::size_t index = 0; index < plan.targets.size(); ++index) {
    const Target& target = plan.targets[index];
    const Summary::Key root = summary["targets"][target.key];
    root["min"].set(target.min);
    root["max"].set(target.max);
    for (std::size_t seed = 0; seed < plan.readings.size(); ++seed)
      root["values"][seed].set(plan.readings[seed][index].value);
  }
  add_rewrites(plan.replay, summary);
  if (plan.studies) add_studies(summary, plan, *plan.studies);
  return summary;
}

}  // namespace berth::plan
