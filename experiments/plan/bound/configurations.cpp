#include "experiments/plan/bound/configurations.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

#include "experiments/plan/bound/knapsack.hpp"
#include "experiments/plan/bound/linear_program.hpp"

namespace berth::plan {
namespace {

// Limits on work, and not on time, so that the result is the same on any machine.
constexpr std::size_t kMaxItems = 200;
constexpr int kMaxRounds = 400;
constexpr std::int64_t kQuickSteps = 5'000;
constexpr std::int64_t kThoroughSteps = 1'000'000;
constexpr std::int64_t kMaxSteps = 20'000'000;
constexpr std::size_t kFillingsPerSearch = 4;

// Prices are scaled to at most 1. A node beyond a pool's maximum can be had at this price, so that
// the LP always has a solution, whose duals then show that the maximum is too low.
constexpr double kExcessPrice = 1000;
constexpr double kLeastPrice = 1e-4;
constexpr double kTolerance = 1e-6;

// Each instant has a row for each item, and one for each pool, which limits its fillings to its
// count. The first columns are the counts, and then the excess over each maximum.
class Solver {
 public:
  Solver(const Presence& presence, std::span<const Pool> pools, const PoolSet& group,
         std::span<const Time> instants)
      : items_(presence.items()),
        pools_(pools),
        group_(group),
        instants_(instants.size()),
        most_(presence.most_instances()),
        rows_(items_.all().size()),
        chosen_(choose_items()),
        program_(floors(presence, instants)) {
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      if (group[pool] && pools[pool].min < pools[pool].max)
        dearest_ = std::max(dearest_, pools[pool].price());
    }
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      program_.add_column(price(pool), count_entries(pool), static_cast<double>(pools[pool].min),
                          static_cast<double>(pools[pool].max));
    }
    for (std::size_t pool = 0; pool < pools.size(); ++pool)
      program_.add_column(kExcessPrice, count_entries(pool));
    for (const std::uint32_t item : chosen_) {
      const Item& details = items_.all()[item];
      for (std::size_t pool = 0; pool < pools.size(); ++pool) {
        if (details.pools[pool])
          add_filling(pool,
                      {{item, how_many_fit(details.size, items_.capacity(pool), most_[item])}});
      }
    }
  }

  Configurations solve(const Counts& known) {
    double known_cost = 0;
    for (std::size_t pool = 0; pool < pools_.size(); ++pool)
      known_cost += price(pool) * static_cast<double>(known[pool]);
    if (chosen_.empty()) return {};
    for (int round = 0;; ++round) {
      if (!program_.solve()) return {};
      if (program_.cost() <= known_cost) return {{}, nodes()};
      if (round == kMaxRounds || steps_ > kMaxSteps ||
          !(add_fillings(kQuickSteps) || add_fillings(kThoroughSteps)))
        break;
    }
    Configurations result{{}, nodes()};
    for (std::size_t instant = 0; instant < instants_; ++instant) {
      Valuation valuation{std::vector<double>(rows_.size())};
      for (const std::uint32_t item : chosen_)
        valuation.values[item] = program_.dual(item_row(instant, item));
      if (std::ranges::max(valuation.values) == 0) continue;
      for (std::size_t pool = 0; pool < pools_.size(); ++pool)
        valuation.worth.push_back(fill(instant, pool, kThoroughSteps).ceiling);
      result.valuations.push_back(std::move(valuation));
    }
    return result;
  }

 private:
  // Leaving items out only weakens the bound. Those that take the most nodes stay.
  std::vector<std::uint32_t> choose_items() {
    std::vector<std::pair<double, std::uint32_t>> ranked;
    for (std::uint32_t item = 0; item < rows_.size(); ++item) {
      const Item& details = items_.all()[item];
      if (details.is_fluid || most_[item] == 0 || !overlap(details.pools, group_)) continue;
      std::int64_t per_node = 1;
      for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
        if (details.pools[pool])
          per_node =
              std::max(per_node, how_many_fit(details.size, items_.capacity(pool), kMaxNodes));
      }
      ranked.emplace_back(static_cast<double>(most_[item]) / static_cast<double>(per_node), item);
    }
    std::ranges::sort(ranked, std::greater());
    std::vector<std::uint32_t> chosen;
    for (const auto& [nodes, item] : ranked | std::views::take(kMaxItems)) {
      rows_[item] = chosen.size();
      chosen.push_back(item);
    }
    return chosen;
  }

  std::vector<double> floors(const Presence& presence, std::span<const Time> instants) const {
    std::vector<double> all(instants.size() * (chosen_.size() + pools_.size()));
    for (std::size_t instant = 0; instant < instants.size(); ++instant) {
      const std::vector<std::int64_t> counts = presence.instances_at(instants[instant]);
      for (const std::uint32_t item : chosen_)
        all[item_row(instant, item)] = static_cast<double>(counts[item]);
    }
    return all;
  }

  int row(std::size_t instant, std::size_t position) const {
    return static_cast<int>(instant * (chosen_.size() + pools_.size()) + position);
  }
  int item_row(std::size_t instant, std::uint32_t item) const { return row(instant, rows_[item]); }
  int pool_row(std::size_t instant, std::size_t pool) const {
    return row(instant, chosen_.size() + pool);
  }

  double price(std::size_t pool) const {
    if (!group_[pool] || pools_[pool].min == pools_[pool].max) return 0;
    return dearest_ > 0 ? std::max(pools_[pool].price() / dearest_, kLeastPrice) : 1;
  }

  std::vector<LinearProgram::Entry> count_entries(std::size_t pool) const {
    std::vector<LinearProgram::Entry> entries;
    entries.reserve(instants_);
    for (std::size_t instant = 0; instant < instants_; ++instant)
      entries.push_back({pool_row(instant, pool), 1});
    return entries;
  }

  std::vector<double> nodes() const {
    std::vector<double> counts(pools_.size());
    for (std::size_t pool = 0; pool < pools_.size(); ++pool)
      counts[pool] = program_.value(static_cast<int>(pool));
    return counts;
  }

  // For every instant, since what suits one is likely to suit the others. False if it is known.
  bool add_filling(std::size_t pool, Filling filling) {
    std::ranges::sort(filling);
    if (!known_.emplace(pool, filling).second) return false;
    for (std::size_t instant = 0; instant < instants_; ++instant) {
      std::vector<LinearProgram::Entry> entries{{pool_row(instant, pool), -1}};
      for (const auto& [item, count] : filling)
        entries.push_back({item_row(instant, item), static_cast<double>(count)});
      program_.add_column(0, entries);
    }
    return true;
  }

  Fillings fill(std::size_t instant, std::size_t pool, std::int64_t most_steps) {
    std::vector<Offer> offers;
    for (const std::uint32_t item : chosen_) {
      const Item& details = items_.all()[item];
      if (details.pools[pool])
        offers.push_back({item, details.size, program_.dual(item_row(instant, item)), most_[item]});
    }
    Fillings fillings = fill_node(std::move(offers), items_.capacity(pool), most_steps);
    steps_ += fillings.steps;
    return fillings;
  }

  // Whether any was found that would lower the LP's cost.
  bool add_fillings(std::int64_t most_steps) {
    bool is_any_new = false;
    for (std::size_t instant = 0; instant < instants_; ++instant) {
      for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
        const Fillings fillings = fill(instant, pool, most_steps);
        for (const auto& [value, filling] :
             fillings.found | std::views::reverse | std::views::take(kFillingsPerSearch)) {
          if (value > program_.dual(pool_row(instant, pool)) + kTolerance)
            is_any_new |= add_filling(pool, filling);
        }
      }
    }
    return is_any_new;
  }

  const Items& items_;
  std::span<const Pool> pools_;
  const PoolSet& group_;
  std::size_t instants_;
  std::vector<std::int64_t> most_;  // by item
  std::vector<std::size_t> rows_;   // by item: its position among the chosen
  std::vector<std::uint32_t> chosen_;
  LinearProgram program_;
  double dearest_ = 0;
  std::set<std::pair<std::size_t, Filling>> known_;
  std::int64_t steps_ = 0;
};

}  // namespace

Configurations solve_configurations(const Presence& presence, std::span<const Pool> pools,
                                    const PoolSet& group, std::span<const Time> instants,
                                    const Counts& known) {
  return Solver(presence, pools, group, instants).solve(known);
}

}  // namespace berth::plan
