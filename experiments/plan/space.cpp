#include "experiments/plan/space.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace berth::plan {
namespace {

class Lister {
 public:
  Lister(const Space& space, const Counts& rival, std::size_t most_fleets)
      : space_(space), rival_(rival), most_fleets_(most_fleets), counts_(space.least()) {}

  std::optional<std::vector<Counts>> list() && {
    if (!fill(0)) return std::nullopt;
    return std::move(found_);
  }

 private:
  // Pools from `pool` on are at their minimum. False if there are too many fleets.
  bool fill(std::size_t pool) {
    constexpr std::int64_t kMaxSteps = 200'000;
    if (pool == counts_.size()) {
      if (space_.allows(counts_)) found_.push_back(counts_);
      return found_.size() <= most_fleets_;
    }
    Counts roomiest = space_.most();
    std::copy_n(counts_.begin(), pool, roomiest.begin());
    for (counts_[pool] = space_.fewest(roomiest, pool);
         counts_[pool] <= space_.pools[pool].max && space_.is_cheaper(counts_, rival_);
         ++counts_[pool]) {
      if (++steps_ > kMaxSteps || !fill(pool + 1)) return false;
    }
    counts_[pool] = space_.pools[pool].min;
    return true;
  }

  const Space& space_;
  const Counts& rival_;
  std::size_t most_fleets_;
  Counts counts_;
  std::vector<Counts> found_;
  std::int64_t steps_ = 0;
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
  auto fleets = Lister(*this, rival, most_fleets).list();
  if (fleets) {
    std::ranges::stable_sort(
        *fleets, [&](const Counts& one, const Counts& other) { return is_cheaper(one, other); });
  }
  return fleets;
}

std::int64_t nodes_in(const Counts& counts) { return std::reduce(counts.begin(), counts.end()); }

}  // namespace berth::plan
