// The series of a line chart, made ready to draw and cut down to what can be seen of them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "report/charts/page.hpp"
#include "report/charts/ruler.hpp"

namespace berth::report {

// The positions of the first, lowest, highest and last point in each of `columns` equal parts of
// the axis, in order; or of all points, if they are no more than four a column. `points` are finite
// and in order of x.
std::vector<std::size_t> thinned(std::span<const Point> points, const Ruler& x,
                                 std::size_t columns);

// Which of `columns` equal parts of the axis holds `value`. Values out of view share one more
// column at either end.
double column_of(double value, const Ruler& x, std::size_t columns);

// A chart's points, finite and in order of x. The chart must outlive it. In a stack, a y that is
// not finite counts as 0, and series of different lengths throw std::invalid_argument.
class Curves {
 public:
  explicit Curves(const LineChart& chart);
  Curves(const Curves&) = delete;
  Curves& operator=(const Curves&) = delete;

  bool empty() const { return x_.min > x_.max; }
  std::size_t not_finite() const { return not_finite_; }
  const Extent& x_extent() const { return x_; }
  const Extent& y_extent() const { return y_; }

  // One list for each series.
  const std::vector<std::span<const Point>>& points() const { return points_; }

  // Few enough to draw, with peaks and troughs kept. A stack's series keep the same x values: those
  // that its total needs, and those of each series' own highest and lowest point.
  std::vector<std::vector<Point>> thinned_to(const Ruler& x, std::size_t columns) const;

 private:
  std::span<const Point> cleaned(std::span<const Point> points);
  void pile_up();

  bool stacked_;
  std::vector<std::vector<Point>> repaired_;  // copies, only of the series that needed one
  std::vector<std::span<const Point>> points_;
  std::vector<Point> total_;  // the top of a stack
  std::size_t not_finite_ = 0;
  Extent x_;
  Extent y_;
};

}  // namespace berth::report
