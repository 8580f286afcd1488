// Cuts a curve down to what can be seen of it.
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

}  // namespace berth::report
