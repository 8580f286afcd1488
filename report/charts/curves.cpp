#include "report/charts/curves.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace berth::report {
namespace {

bool is_finite(const Point& point) { return std::isfinite(point.x) && std::isfinite(point.y); }

bool is_clean(std::span<const Point> points) {
  double previous = std::numeric_limits<double>::lowest();
  for (const Point& point : points) {
    if (!is_finite(point) || point.x < previous) return false;
    previous = point.x;
  }
  return true;
}

std::vector<Point> picked(std::span<const Point> points, std::span<const std::size_t> positions) {
  std::vector<Point> result;
  if (points.empty()) return result;
  result.reserve(positions.size());
  for (const std::size_t position : positions) result.push_back(points[position]);
  return result;
}

}  // namespace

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

Curves::Curves(const LineChart& chart) : stacked_(chart.curve == Curve::stacked) {
  for (const Series& series : chart.series) points_.push_back(cleaned(series.points));
  if (stacked_) pile_up();
  Extent x;  // as locals these stay in registers
  Extent y;
  for (const auto points : stacked_ ? std::vector<std::span<const Point>>{total_} : points_) {
    for (const Point& point : points) {
      x.add(point.x);
      y.add(point.y);
    }
  }
  x_ = x;
  y_ = y;
}

std::span<const Point> Curves::cleaned(std::span<const Point> points) {
  if (is_clean(points)) return points;
  std::vector<Point>& copy = repaired_.emplace_back();
  for (const Point& point : points) {
    if (is_finite(point)) {
      copy.push_back(point);
      continue;
    }
    ++not_finite_;
    if (stacked_ && std::isfinite(point.x)) copy.push_back({point.x, 0});
  }
  if (!std::ranges::is_sorted(copy, {}, &Point::x)) {
    std::ranges::sort(copy, {}, [](Point point) { return std::pair(point.x, point.y); });
  }
  return copy;
}

void Curves::pile_up() {
  for (const auto points : points_) {
    if (points.empty()) continue;
    if (total_.empty()) total_.resize(points.size());
    if (points.size() != total_.size()) {
      throw std::invalid_argument("the series of a stacked chart must have the same x values");
    }
    for (std::size_t at = 0; at < points.size(); ++at) {
      total_[at] = {points[at].x, total_[at].y + std::max(points[at].y, 0.0)};
    }
  }
}

std::vector<std::vector<Point>> Curves::thinned_to(const Ruler& x, std::size_t columns) const {
  std::vector<std::size_t> shared = thinned(total_, x, columns);
  for (const auto points : points_) {
    if (!stacked_ || points.empty()) continue;
    const auto [lowest, highest] = std::ranges::minmax_element(points, {}, &Point::y);
    shared.push_back(static_cast<std::size_t>(lowest - points.begin()));
    shared.push_back(static_cast<std::size_t>(highest - points.begin()));
  }
  std::ranges::sort(shared);
  shared.erase(std::ranges::unique(shared).begin(), shared.end());

  std::vector<std::vector<Point>> result;
  result.reserve(points_.size());
  for (const auto points : points_) {
    result.push_back(stacked_ ? picked(points, shared)
                              : picked(points, thinned(points, x, columns)));
  }
  return result;
}

}  // namespace berth::report
