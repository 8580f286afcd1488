#include "policies/placement/fgd.hpp"

#include <cmath>
#include <numeric>

namespace berth {
namespace {

// Bisects down to two neighbouring doubles.
double least_gain_for(int points) {
  double below = -1e6;
  double reaching = 1e6;
  for (;;) {
    const double gain = std::midpoint(below, reaching);
    if (gain == below || gain == reaching) return reaching;
    (1 / (1 + std::exp(-(gain / 1000))) * 100 >= points ? reaching : below) = gain;
  }
}

}  // namespace

Fgd Fgd::Tables::formula() const {
  static const auto thresholds = [] {
    std::array<double, 100> all{};
    for (int points = 1; points <= std::ssize(all); ++points)
      all[points - 1] = least_gain_for(points);
    return all;
  }();
  return {{}, pods_.fragmentation(), thresholds};
}

}  // namespace berth
