#include "experiments/plan/space.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "experiments/plan/bound/linear_program.hpp"

namespace berth::plan {
namespace {

// Lists the fleets that are cheaper than a rival.
struct Lister {
  const Space& space;
  const Counts& rival;
  std::size_t most_fleets;
  Counts counts = space.least();
  std::vector<Counts> found{};
  std::int64_t steps = 0;

  // Pools from `pool` on are at their minimum. False if there are too many fleets.
  bool fill(std::size_t pool) {
    constexpr std::int64_t kMaxSteps = 200'000;
    if (pool == counts.size()) {
      if (space.allows(counts)) found.push_back(counts);
      return found.size() <= most_fleets;
    }
    Counts roomiest = space.most();
    std::copy_n(counts.begin(), pool, roomiest.begin());
    for (counts[pool] = space.fewest(roomiest, pool);
         counts[pool] <= space.pools[pool].max && space.is_cheaper(counts, rival); ++counts[pool]) {
      if (++steps > kMaxSteps || !fill(pool + 1)) return false;
    }
    counts[pool] = space.pools[pool].min;
    return true;
  }
};

constexpr int kMaxBranches = 500;
constexpr double kNearlyWhole = 1e-6;

// What every fleet's cost is a multiple of, or 0 if the prices have too many digits.
double cost_step(const Space& space) {
  constexpr double kParts = 1e6;
  std::int64_t step = 0;
  for (const Pool& pool : space.pools) {
    const std::int64_t parts = std::llround(pool.price() * kParts);
    if (static_cast<double>(parts) / kParts != pool.price()) return 0;
    step = std::gcd(step, parts);
  }
  return static_cast<double>(step) / kParts;
}

struct Branch {
  Counts least;
  Counts most;
  double cost = 0;
  std::vector<double> counts{};  // of its LP; empty if that could not be solved
};

class Brancher {
 public:
  explicit Brancher(const Space& space) : space_(space), step_(cost_step(space)) {
    for (const Pool& pool : space.pools) dearest_ = std::max(dearest_, pool.price());
    if (dearest_ == 0) dearest_ = 1;
    open({space.least(), space.most(), space.cost(space.least())});
  }

  std::optional<Cheapest> solve() {
    while (!open_.empty()) {
      const Branch branch = std::move(open_.extract(open_.begin()).mapped());
      if (branch.counts.empty()) return Cheapest{branch.cost, branch.least};
      Counts whole(branch.counts.size());
      std::ranges::transform(branch.counts, whole.begin(), [](double count) {
        return static_cast<std::int64_t>(std::ceil(count - kNearlyWhole));
      });
      const auto pool = pool_to_split(branch, whole);
      if (!pool) return Cheapest{space_.cost(whole), whole};
      if (branches_ > kMaxBranches) return Cheapest{branch.cost, whole};
      Branch fewer{branch.least, branch.most, branch.cost};
      Branch more = fewer;
      fewer.most[*pool] = whole[*pool] - 1;
      more.least[*pool] = whole[*pool];
      open(std::move(fewer));
      open(std::move(more));
    }
    return std::nullopt;
  }

 private:
  // The dearest whose count is not whole.
  std::optional<std::size_t> pool_to_split(const Branch& branch, const Counts& whole) const {
    std::optional<std::size_t> found;
    for (std::size_t pool = 0; pool < whole.size(); ++pool) {
      if (static_cast<double>(whole[pool]) - branch.counts[pool] <= kNearlyWhole) continue;
      if (!found || space_.pools[pool].price() > space_.pools[*found].price()) found = pool;
    }
    return found;
  }

  void open(Branch branch) {
    if (!space_.allows(branch.most)) return;
    std::vector<double> floors{1};  // a fleet has a node
    for (const Cut& cut : space_.cuts) floors.push_back(cut.need);
    LinearProgram program(floors);
    for (std::size_t pool = 0; pool < space_.pools.size(); ++pool) {
      std::vector<LinearProgram::Entry> entries{{0, 1}};
      for (std::size_t cut = 0; cut < space_.cuts.size(); ++cut) {
        if (const double worth = space_.cuts[cut].worth[pool]; worth > 0)
          entries.push_back({static_cast<int>(cut + 1), worth});
      }
      program.add_column(space_.pools[pool].price() / dearest_, entries,
                         static_cast<double>(branch.least[pool]),
                         static_cast<double>(branch.most[pool]));
    }
    if (program.solve()) {
      const double cost = program.cost() * dearest_ * (1 - 1e-9);
      branch.cost = std::max(branch.cost, step_ > 0 ? std::ceil(cost / step_) * step_ : cost);
      for (std::size_t pool = 0; pool < space_.pools.size(); ++pool)
        branch.counts.push_back(program.value(static_cast<int>(pool)));
    }
    // Among equals the newest is first, which leads down to a whole solution.
    const std::pair key(branch.cost, -++branches_);
    open_.emplace(key, std::move(branch));
  }

  const Space& space_;
  double step_;
  double dearest_ = 0;
  int branches_ = 0;
  std::map<std::pair<double, int>, Branch> open_;
};

}  // namespace

double Cut::supply(const Counts& counts) const {
  return std::inner_product(
      worth.begin(), worth.end(), counts.begin(), 0.0, std::plus(),
      [](double each, std::int64_t count) { return each * static_cast<double>(count); });
}

Cut make_cut(std::vector<double> worth, double need) {
  constexpr double kEased = 1 - 1e-9;
  if (const double largest = std::ranges::max(worth); largest > 0) {
    for (double& each : worth) each /= largest;
    need /= largest;
  }
  return {std::move(worth), need * kEased};
}

Counts Space::least() const {
  Counts counts(pools.size());
  std::ranges::transform(pools, counts.begin(), &Pool::min);
  return counts;
}

Counts Space::most() const {
  Counts counts(pools.size());
  std::ranges::transform(pools, counts.begin(), &Pool::max);
  return counts;
}

double Space::cost(const Counts& counts) const {
  double sum = 0;
  for (std::size_t pool = 0; pool < pools.size(); ++pool)
    sum += pools[pool].price() * static_cast<double>(counts[pool]);
  // So that three nodes at 0.1 cost the same as one at 0.3.
  constexpr double kParts = 1e8;
  return sum < 1e7 ? std::round(sum * kParts) / kParts : sum;
}

bool Space::is_cheaper(const Counts& one, const Counts& other) const {
  return std::pair(cost(one), nodes_in(one)) < std::pair(cost(other), nodes_in(other));
}

bool Space::allows(const Counts& counts) const {
  for (std::size_t pool = 0; pool < pools.size(); ++pool) {
    if (counts[pool] < pools[pool].min || counts[pool] > pools[pool].max) return false;
  }
  return nodes_in(counts) > 0 &&
         std::ranges::all_of(cuts, [&](const Cut& cut) { return cut.supply(counts) >= cut.need; });
}

std::int64_t Space::fewest(Counts counts, std::size_t pool) const {
  counts[pool] = 0;
  auto count = static_cast<double>(pools[pool].min);
  for (const Cut& cut : cuts) {
    if (cut.worth[pool] > 0)
      count = std::max(count, std::ceil((cut.need - cut.supply(counts)) / cut.worth[pool]));
  }
  return static_cast<std::int64_t>(std::min<double>(count, kMaxNodes + 1));
}

std::optional<std::vector<Counts>> Space::all_cheaper(const Counts& rival,
                                                      std::size_t most_fleets) const {
  Lister lister{*this, rival, most_fleets};
  if (!lister.fill(0)) return std::nullopt;
  std::ranges::stable_sort(
      lister.found, [&](const Counts& one, const Counts& other) { return is_cheaper(one, other); });
  return std::move(lister.found);
}

std::int64_t nodes_in(const Counts& counts) { return std::reduce(counts.begin(), counts.end()); }

std::optional<Cheapest> cheapest_in(const Space& space) { return Brancher(space).solve(); }

}  // namespace berth::plan
