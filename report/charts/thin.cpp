#include "report/charts/thin.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace berth::report {

double column_of(double value, const Ruler& x, std::size_t columns) {
  const auto last = static_cast<double>(columns);
  return std::clamp(std::round(x.offset(value) / x.length() * last), -1.0, last + 1);
}

std::vector<std::size_t> thinned(std::span<const Point> points, const Ruler& x,
                                 std::size_t columns) {
  std::vector<std::size_t> kept;
  if (points.size() <= 4 * columns) {
    kept.resize(points.size());
    std::iota(kept.begin(), kept.end(), std::size_t{0});
    return kept;
  }
  for (auto first = points.begin(); first != points.end();) {
    const double column = column_of(first->x, x, columns);
    const auto end = std::partition_point(first + 1, points.end(), [&](const Point& point) {
      return column_of(point.x, x, columns) <= column;
    });
    auto lowest = first;
    auto highest = first;
    for (auto point = first; point != end; ++point) {
      if (point->y < lowest->y) lowest = point;
      if (point->y > highest->y) highest = point;
    }
    for (const auto point :
         {first, std::min(lowest, highest), std::max(lowest, highest), end - 1}) {
      const auto position = static_cast<std::size_t>(point - points.begin());
      if (kept.empty() || kept.back() != position) kept.push_back(position);
    }
    first = end;
  }
  return kept;
}

}  // namespace berth::report
