#include "experiments/plan/search.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

namespace berth::plan {
namespace {

// No machine is taken to run more guesses at once than this.
constexpr std::size_t kMaxExpected = 64;

Counts with(Counts counts, std::size_t pool, std::int64_t count) {
  counts[pool] = count;
  return counts;
}

class Searcher {
 public:
  Searcher(const SearchPlan& plan, Evaluator& evaluator)
      : plan_(plan), space_(plan.space), evaluator_(evaluator), fleet_(plan.start) {}

  Found search() && {
    if (grow()) {
      shrink(/*is_roomy=*/true);
      improve();
    } else {
      spare_trials_ = std::min(spare_trials_, plan_.last_trials);
    }
    bool is_exhaustive = false;
    while (look_around(is_exhaustive) && !is_exhaustive) improve();
    return {best_, fleet_, is_exhaustive};
  }

 private:
  Outcome evaluate(const Counts& counts) {
    Outcome outcome = evaluator_.evaluate(counts);
    if (outcome.meets && (!best_ || space_.is_cheaper(counts, *best_))) best_ = counts;
    return outcome;
  }

  bool serves(const Counts& counts) { return space_.allows(counts) && evaluate(counts).serves; }

  // Moves to the first of `fleets` whose outcome has `quality`.
  bool take_first(std::vector<Counts> fleets, bool Outcome::* quality) {
    std::erase_if(fleets, [&](const Counts& counts) { return !space_.allows(counts); });
    for (std::span<const Counts> rest = fleets; !rest.empty(); rest = rest.subspan(1)) {
      evaluator_.expect(rest.first(std::min(rest.size(), kMaxExpected)));
      if (!(evaluate(rest.front()).*quality)) continue;
      fleet_ = rest.front();
      return true;
    }
    return false;
  }

  // Those that were short and are in use; or else that were short; or else any.
  std::vector<std::size_t> pools_to_grow(const PoolSet& short_of, const Counts& ceilings) const {
    std::vector<std::size_t> pools;
    for (int demands = 2; demands >= 0 && pools.empty(); --demands) {
      for (std::size_t pool = 0; pool < fleet_.size(); ++pool) {
        if (fleet_[pool] < ceilings[pool] && (demands < 1 || short_of[pool]) &&
            (demands < 2 || fleet_[pool] > 0))
          pools.push_back(pool);
      }
    }
    return pools;
  }

  // In doubling steps, until the fleet serves.
  bool grow() {
    constexpr std::int64_t kStepsInPool = 200;
    Counts ceilings = plan_.ceilings;
    Counts steps = fleet_;
    for (std::int64_t& step : steps) step = std::max<std::int64_t>(step / kStepsInPool, 1);
    for (Outcome outcome = evaluate(fleet_); !outcome.serves;) {
      const std::vector<std::size_t> pools = pools_to_grow(outcome.short_of, ceilings);
      if (pools.empty() || outcome.is_futile) return false;
      Counts next = fleet_;
      for (const std::size_t pool : pools) {
        next[pool] = std::min(fleet_[pool] + steps[pool], ceilings[pool]);
        steps[pool] *= 2;
      }
      if (Outcome after = evaluate(next); after.can_run || !outcome.can_run) {
        fleet_ = std::move(next);
        outcome = std::move(after);
        continue;
      }
      // It has outgrown what the scenario can describe, so the step is tried again at half the
      // size.
      for (const std::size_t pool : pools) {
        steps[pool] = (next[pool] - fleet_[pool]) / 2;
        if (steps[pool] == 0) ceilings[pool] = fleet_[pool];
      }
    }
    return true;
  }

  // The counts that halving would try from here, level by level.
  std::vector<Counts> halvings(std::size_t pool, std::int64_t failing) const {
    std::vector<Counts> fleets;
    for (std::deque ranges{std::pair(failing, fleet_[pool])};
         !ranges.empty() && fleets.size() < kMaxExpected; ranges.pop_front()) {
      const auto [low, high] = ranges.front();
      if (high - low < 2) continue;
      const std::int64_t middle = std::midpoint(low, high);
      fleets.push_back(with(fleet_, pool, middle));
      ranges.emplace_back(middle, high);
      ranges.emplace_back(low, middle);
    }
    return fleets;
  }

  void halve(std::size_t pool, std::int64_t failing) {
    while (fleet_[pool] - failing > 1) {
      const std::vector<Counts> fleets = halvings(pool, failing);
      evaluator_.expect(fleets);
      if (serves(fleets.front())) {
        fleet_ = fleets.front();
      } else {
        failing = fleets.front()[pool];
      }
    }
  }

  // Takes nodes out of each pool, the dearest first, until none can spare one. Unless the fleet is
  // roomy, little is to be had, and the steps down start small.
  void shrink(bool is_roomy) {
    std::vector<std::size_t> pools(fleet_.size());
    std::iota(pools.begin(), pools.end(), 0);
    std::ranges::stable_sort(pools, std::greater(), [&](std::size_t pool) {
      return space_.pools[pool].price() * static_cast<double>(fleet_[pool]);
    });
    for (Counts before; std::exchange(before, fleet_) != fleet_ || is_roomy; is_roomy = false) {
      for (const std::size_t pool : pools) {
        std::int64_t failing = space_.fewest(fleet_, pool) - 1;
        for (std::int64_t step = 1; !is_roomy && fleet_[pool] - step > failing; step *= 2) {
          if (!take_first({with(fleet_, pool, fleet_[pool] - step)}, &Outcome::serves))
            failing = fleet_[pool] - step;
        }
        halve(pool, failing);
      }
    }
  }

  // With `fewer` nodes less in `from`, and as many more in `to` as still leaves it cheaper.
  Counts traded(std::size_t from, std::int64_t fewer, std::size_t to) const {
    Counts counts = with(fleet_, from, fleet_[from] - fewer);
    const double price = space_.pools[to].price();
    const auto room = static_cast<double>(plan_.ceilings[to] - counts[to]);
    const double saved = space_.pools[from].price() * static_cast<double>(fewer);
    counts[to] += static_cast<std::int64_t>(
        std::max(price > 0 ? std::min(std::round(saved / price), room) : room, 0.0));
    while (counts[to] > fleet_[to] && !space_.is_cheaper(counts, fleet_)) --counts[to];
    return counts;
  }

  // The largest trades come first.
  std::vector<Counts> trades() const {
    std::vector<std::pair<double, Counts>> all;
    for (std::size_t from = 0; from < fleet_.size(); ++from) {
      const Pool& pool = space_.pools[from];
      for (std::int64_t fewer = pool.price() > 0 ? fleet_[from] - pool.min : 0; fewer > 0;
           fewer = fewer > 4 ? fewer / 2 : fewer - 1) {
        for (std::size_t to = 0; to < fleet_.size(); ++to) {
          if (to == from || !plan_.partners[from][to]) continue;
          if (Counts counts = traded(from, fewer, to); counts[to] > fleet_[to])
            all.emplace_back(-pool.price() * static_cast<double>(fewer), std::move(counts));
        }
      }
    }
    std::ranges::sort(all);
    std::vector<Counts> fleets;
    fleets.reserve(all.size());
    for (auto& [saving, counts] : all) fleets.push_back(std::move(counts));
    return fleets;
  }

  void improve() {
    // Trades that save next to nothing could go on for as long as there are nodes.
    constexpr int kMaxTrades = 50;
    shrink(/*is_roomy=*/false);
    while (trades_++ < kMaxTrades && take_first(trades(), &Outcome::serves))
      shrink(/*is_roomy=*/false);
  }

  // One pool at a time, the nearest first: with fewer nodes or, if nothing meets the targets yet,
  // also with more.
  std::vector<Counts> neighbours(const Counts& centre) const {
    std::vector<Counts> fleets;
    const auto reach = static_cast<std::int64_t>(spare_trials_);
    for (std::int64_t distance = 1;
         distance == 1 || (distance <= reach && fleets.size() < spare_trials_); ++distance) {
      for (std::size_t pool = 0; pool < centre.size(); ++pool) {
        for (const std::int64_t change : {-distance, distance}) {
          Counts counts = with(centre, pool, centre[pool] + change);
          if ((change < 0 || !best_) && space_.allows(counts)) fleets.push_back(std::move(counts));
        }
      }
    }
    return fleets;
  }

  // Whether it finds a cheaper fleet that meets the targets.
  bool look_around(bool& is_exhaustive) {
    Counts rival = best_.value_or(space_.most());
    if (!best_) ++rival.front();
    auto fleets = space_.all_cheaper(rival, spare_trials_);
    is_exhaustive = fleets.has_value();
    return take_first(fleets ? std::move(*fleets) : neighbours(best_.value_or(fleet_)),
                      &Outcome::meets);
  }

  const SearchPlan& plan_;
  const Space& space_;
  Evaluator& evaluator_;
  Counts fleet_;
  std::optional<Counts> best_;  // of all that were found to meet the targets
  int trades_ = 0;
  std::size_t spare_trials_ = plan_.spare_trials;
};

}  // namespace

Found search(const SearchPlan& plan, Evaluator& evaluator) {
  return Searcher(plan, evaluator).search();
}

}  // namespace berth::plan
