#include "report/charts/curves.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "report/charts/thin.hpp"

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
