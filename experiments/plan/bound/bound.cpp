// Every cut has the same form. Give each item a value; then the nodes, each filled to the most
// value that it can hold, must hold that of the jobs which have to be running.
#include "experiments/plan/bound/bound.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "experiments/plan/bound/configurations.hpp"
#include "experiments/plan/bound/presence.hpp"
#include "experiments/plan/space.hpp"

namespace berth::plan {
namespace {

constexpr std::size_t kMaxPoolSets = 32;
constexpr std::size_t kMaxInstants = 4;

// An instant goes into the LP if its totals take this much of the cheapest fleet so far, against
// the instant that takes the most.
constexpr double kNearlyAsTight = 0.9;

// Pools are in one group if a chain of items links them.
std::vector<PoolSet> groups_of(const Items& items) {
  std::vector<PoolSet> groups;
  for (const Item& item : items.all()) {
    PoolSet joined = item.pools;
    std::erase_if(groups, [&](const PoolSet& group) {
      const bool is_linked = overlap(group, item.pools);
      if (is_linked) add_to(joined, group);
      return is_linked;
    });
    if (overlap(joined, joined)) groups.push_back(std::move(joined));
  }
  std::ranges::sort(groups);
  return groups;
}

// The groups, and the sets that some item is confined to.
std::vector<PoolSet> pool_sets_of(const Items& items) {
  std::vector<PoolSet> sets = groups_of(items);
  for (const Item& item : items.all()) {
    if (sets.size() < kMaxPoolSets && std::ranges::count(sets, item.pools) == 0)
      sets.push_back(item.pools);
  }
  return sets;
}

// By item: its `measure` if only the pools of `set` can take it.
std::vector<double> confined_to(const Items& items, const PoolSet& set, const auto& measure) {
  std::vector<double> values;
  values.reserve(items.all().size());
  for (const Item& item : items.all())
    values.push_back(is_within(item.pools, set) ? static_cast<double>(measure(item)) : 0);
  return values;
}

// The instances of one app and role that density caps keep apart. One with a cap of k takes up a
// k-th of a node, under either `density_scope`.
struct Crowd {
  PoolSet pools{};                                  // those that could take any of them
  std::vector<std::pair<JobId, double>> members{};  // a task's job, and the nodes that it takes up
  double nodes = 0;                                 // of all members, whenever they run
};

std::vector<Crowd> largest_crowds(const Items& items) {
  constexpr std::size_t kMaxCrowds = 32;
  const Workload& workload = items.workload();
  std::map<std::pair<NameId, NameId>, Crowd> by_app_and_role;
  for (JobId id = 0; id < workload.jobs().size(); ++id) {
    const Job& job = workload.jobs()[id];
    for (const Task& task : workload.tasks(job)) {
      const Item& item = items.all()[items.position_of(job, task)];
      if (job.app == kNoName || task.max_per_node == kNoDensityCap || item.is_fluid) continue;
      Crowd& crowd = by_app_and_role[{job.app, workload.shapes()[task.shape].role}];
      const double nodes = static_cast<double>(task.count) / std::max(task.max_per_node, 1);
      crowd.pools.resize(items.pool_count());
      add_to(crowd.pools, item.pools);
      crowd.members.emplace_back(id, nodes);
      crowd.nodes += nodes;
    }
  }
  std::vector<Crowd> crowds;
  crowds.reserve(by_app_and_role.size());
  for (auto& [key, crowd] : by_app_and_role) crowds.push_back(std::move(crowd));
  std::ranges::stable_sort(crowds, std::greater(), &Crowd::nodes);
  crowds.resize(std::min(crowds.size(), kMaxCrowds));
  return crowds;
}

class Builder {
 public:
  explicit Builder(std::vector<Pool> pools) : bound_{.space = {std::move(pools)}} {
    settle(BoundMethod::trivial);
  }

  // A job that has to start needs a node that can take it.
  void add_fit(const Items& items, const Allowance& allowance) {
    for (const PoolSet& set : pool_sets_of(items)) {
      const std::vector<double> confined =
          items.job_values(confined_to(items, set, [](const Item&) { return 1; }));
      std::int64_t jobs = 0;
      for (JobId job = 0; job < confined.size(); ++job)
        jobs += confined[job] > 0 && allowance.covers(job) ? 1 : 0;
      if (jobs > allowance.misses) add_cut({set.begin(), set.end()}, 1);
    }
  }

  void add_totals(const Obligation& obligation, const Allowance& allowance) {
    const Items& items = obligation.items;
    Demand& demand = demands_.emplace_back(Demand{Presence(items, allowance, obligation.upsets)});
    std::optional<Presence> unhindered;
    if (demand.presence.slack() > 0)
      unhindered.emplace(items, no_wait(items.workload()), obligation.upsets);
    for (const PoolSet& set : pool_sets_of(items)) {
      for (std::size_t dimension = 0; dimension < kDimensions; ++dimension)
        add_total(demand, unhindered, set, dimension);
    }
    for (const Crowd& crowd : largest_crowds(items)) {
      std::vector<double> values(items.workload().jobs().size());
      for (const auto& [job, nodes] : crowd.members) values[job] += nodes;
      add_cut({crowd.pools.begin(), crowd.pools.end()},
              demand.presence.least_value(values, demand.presence.busiest_instant(values)));
    }
  }

  void add_configurations() {
    for (const Demand& demand : demands_) {
      for (const PoolSet& group : groups_of(demand.presence.items())) {
        const std::vector<Time> first = tightest_instants(demand, group);
        // The LP's own values can show another instant to be the busiest.
        std::vector<Time> next = add_configurations(demand.presence, group, first);
        if (std::ranges::any_of(next,
                                [&](Time time) { return std::ranges::count(first, time) == 0; }))
          add_configurations(demand.presence, group, next);
      }
    }
  }

  // Takes in the cuts that were added since the last call, by `method`.
  void settle(BoundMethod method) {
    const std::optional<Cheapest> cheapest = cheapest_in(bound_.space);
    if (bound_.cost && (!cheapest || cheapest->cost > *bound_.cost)) bound_.method = method;
    if (cheapest) bound_.counts = cheapest->counts;
    bound_.cost =
        cheapest ? std::optional(std::max(cheapest->cost, bound_.cost.value_or(0))) : std::nullopt;
  }

  // The cuts say little about the mix of pools, so the fleet is built up from the LP's.
  Bound finish() && {
    Space above = bound_.space;
    for (std::size_t pool = 0; pool < mix_.size(); ++pool)
      above.pools[pool].min = std::clamp(mix_[pool], above.pools[pool].min, above.pools[pool].max);
    if (const auto cheapest = cheapest_in(above)) bound_.counts = cheapest->counts;
    return std::move(bound_);
  }

 private:
  struct Peak {
    PoolSet set;
    Time instant;
    Cut cut;
  };
  struct Demand {
    Presence presence;
    std::vector<Peak> peaks{};
  };

  void add_cut(std::vector<double> worth, double need) {
    if (need <= 0) return;
    Cut cut = make_cut(std::move(worth), need);
    std::vector<Cut>& cuts = bound_.space.cuts;
    if (const auto same = std::ranges::find(cuts, cut.worth, &Cut::worth); same != cuts.end()) {
      same->need = std::max(same->need, cut.need);
    } else {
      cuts.push_back(std::move(cut));
    }
  }

  void add_total(Demand& demand, const std::optional<Presence>& unhindered, const PoolSet& set,
                 std::size_t dimension) {
    const Presence& presence = demand.presence;
    const Items& items = presence.items();
    std::vector<double> worth(set.size());
    for (std::size_t pool = 0; pool < set.size(); ++pool) {
      if (!set[pool]) continue;
      if (items.capacity(pool)[dimension] == kUnlimited) return;
      worth[pool] = static_cast<double>(items.capacity(pool)[dimension]);
    }
    const std::vector<double> sizes =
        confined_to(items, set, [&](const Item& item) { return item.size[dimension]; });
    if (std::ranges::max(sizes) == 0) return;
    const std::vector<double> values = items.job_values(sizes);
    const Time instant = presence.busiest_instant(values);
    const double need = presence.least_value(values, instant);
    add_cut(worth, need);
    if (need > 0) demand.peaks.push_back({set, instant, make_cut(worth, need)});
    if (!unhindered) return;
    // Work that may be put off must still be done soon after, so stretches of time count too.
    const Time peak = unhindered->busiest_instant(values);
    for (const Time stretch : {1, 2, 4, 16, 64}) {
      const Time reach = std::min(presence.slack(), kMaxInputTime) * stretch;
      add_cut(worth, presence.least_value(values, std::max<Time>(peak - reach, 0), peak + reach));
    }
  }

  std::vector<Time> tightest_instants(const Demand& demand, const PoolSet& group) const {
    std::vector<std::pair<double, Time>> ranked;
    for (const auto& [set, instant, cut] : demand.peaks) {
      if (overlap(set, group))
        ranked.emplace_back(-cut.need / std::max(cut.supply(bound_.counts), 1.0), instant);
    }
    std::ranges::sort(ranked);
    std::vector<Time> instants;
    for (const auto& [slack, instant] : ranked) {
      if (instants.size() == kMaxInstants || slack > ranked.front().first * kNearlyAsTight) break;
      if (std::ranges::count(instants, instant) == 0) instants.push_back(instant);
    }
    return instants;
  }

  // Gives the busiest instant by each of the LP's valuations.
  std::vector<Time> add_configurations(const Presence& presence, const PoolSet& group,
                                       std::span<const Time> instants) {
    if (instants.empty() || !bound_.cost) return {};
    const auto [valuations, nodes] =
        solve_configurations(presence, bound_.space.pools, group, instants, bound_.counts);
    mix_.resize(group.size());
    for (std::size_t pool = 0; pool < nodes.size(); ++pool) {
      if (group[pool]) mix_[pool] = static_cast<std::int64_t>(nodes[pool]);
    }
    std::set<Time> busiest;
    for (const Valuation& valuation : valuations) {
      const std::vector<double> values = presence.items().job_values(valuation.values);
      const Time instant = presence.busiest_instant(values);
      add_cut(valuation.worth, presence.least_value(values, instant));
      busiest.insert(instant);
    }
    settle(BoundMethod::configuration_lp);
    return {busiest.begin(), busiest.end()};
  }

  Bound bound_;
  std::deque<Demand> demands_;
  Counts mix_;
};

}  // namespace

Bound bound_for(std::vector<Pool> pools, std::span<const Obligation> obligations) {
  Builder builder(std::move(pools));
  for (const Obligation& obligation : obligations) {
    for (const Allowance& allowance : obligation.allowances)
      builder.add_fit(obligation.items, allowance);
  }
  builder.settle(BoundMethod::trivial);
  for (const Obligation& obligation : obligations) {
    for (const Allowance& allowance : obligation.allowances)
      builder.add_totals(obligation, allowance);
  }
  builder.settle(BoundMethod::totals);
  builder.add_configurations();
  return std::move(builder).finish();
}

}  // namespace berth::plan
