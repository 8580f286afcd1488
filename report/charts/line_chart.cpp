#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "report/charts/chart.hpp"
#include "report/charts/curves.hpp"

namespace berth::report {
namespace {

constexpr double kPlotHeight = 250;
constexpr double kLineWidth = 1.8;
// Bounds a figure's size: with many series, the columns grow wider than a pixel.
constexpr std::size_t kPointBudget = 12'000;

using Thinned = std::vector<std::vector<Point>>;

// NaN if the series has none at `x`.
double margin_at(const Series& series, double x) {
  const auto at = static_cast<std::size_t>(
      std::ranges::lower_bound(series.points, x, {}, &Point::x) - series.points.begin());
  return at < series.margins.size() ? series.margins[at] : std::nan("");
}

std::string csv_of(const LineChart& chart, const Thinned& thin) {
  return csv_text([&](CsvWriter& csv) {
    const bool has_margins =
        !std::ranges::all_of(chart.series, &std::vector<double>::empty, &Series::margins);
    csv.cells("Series", printable(axis_title(chart.x, "x")), printable(axis_title(chart.y, "y")));
    has_margins ? csv.row("Margin") : csv.end_row();
    for (std::size_t series = 0; series < thin.size(); ++series) {
      const std::string name = printable(chart.series[series].name);
      for (const Point& point : thin[series]) {
        csv.cells(name, point.x, point.y);
        has_margins ? csv.row(margin_at(chart.series[series], point.x)) : csv.end_row();
      }
    }
  });
}

// The crosshair rests on each column's highest point, and for steps on each tick too.
std::vector<double> resting_places(Curve curve, const Thinned& thin, const Ruler& x,
                                   std::size_t columns) {
  std::map<double, Point> peaks;
  for (const auto& points : thin) {
    for (const Point& point : points) {
      Point& peak = peaks.try_emplace(column_of(point.x, x, columns), point).first->second;
      if (point.y > peak.y) peak = point;
    }
  }
  std::vector<double> places;
  for (const auto& [column, peak] : peaks) {
    if (x.offset(peak.x) < x.length() + 0.5) places.push_back(peak.x);
  }
  if (curve != Curve::lines) {
    for (const Tick& tick : x.ticks()) places.push_back(tick.value);
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

// A CDF, unlike a count that was already under way when the axis starts, is 0 before its first
// point.
bool rises_throughout(std::span<const Point> points) {
  return std::ranges::adjacent_find(points, std::ranges::greater_equal{}, &Point::y) ==
         points.end();
}

std::optional<double> value_at(std::span<const Point> points, double x, Curve curve,
                               const Plot& plot) {
  if (points.empty()) return std::nullopt;
  const auto after = std::ranges::upper_bound(points, x, {}, &Point::x);
  if (after == points.begin()) return curve == Curve::lines ? std::nullopt : std::optional(0.0);
  const Point before = *(after - 1);
  if (curve != Curve::lines || before.x == x) return before.y;
  if (after == points.end()) return std::nullopt;
  const double width = plot.across(after->x) - plot.across(before.x);
  const double share = width > 0 ? (plot.across(x) - plot.across(before.x)) / width : 0;
  return before.y * (1 - share) + after->y * share;
}

// Read from all the points, not from the thinned ones.
Stop stop_at(double x, const LineChart& chart, const Curves& curves, const Plot& plot) {
  Stop stop{plot.across(x), with_unit(x, chart.x)};
  if (!chart.x.label.empty()) stop.heading = chart.x.label + ": " + stop.heading;
  if (chart.x.unit == "s" && x >= 60) stop.heading += " (" + format_span(x) + ')';
  double pile = 0;
  for (const auto points : curves.points()) {
    const std::optional<double> value = value_at(points, x, chart.curve, plot);
    auto& reading = stop.readings.emplace_back();
    if (!value) continue;
    pile += std::max(*value, 0.0);
    reading = Reading{*value, plot.down(chart.curve == Curve::stacked ? pile : *value)};
  }
  return stop;
}

// Solid lines go first, so that they show through the gaps of broken ones.
std::vector<std::size_t> drawing_order(const LineChart& chart) {
  std::vector<std::size_t> order(chart.series.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {},
                    [&](std::size_t at) { return std::pair(chart.series[at].stroke, at); });
  return order;
}

bool coincide(std::size_t one, std::size_t other, std::span<const Stop> stops) {
  const auto together = std::ranges::count_if(stops, [&](const Stop& stop) {
    const auto& a = stop.readings[one];
    const auto& b = stop.readings[other];
    return a && b && std::abs(a->pixel - b->pixel) < 1;
  });
  return together * 10 > std::ssize(stops) * 8;
}

// A line that a later one would hide is drawn as a wider, paler band behind it.
std::vector<Key> keys_of(const LineChart& chart, std::span<const Stop> stops) {
  constexpr double kWidening = 3;
  constexpr double kWidest = kLineWidth + 2 * kWidening;
  constexpr std::size_t kMaxCompared = 16;
  const bool stacked = chart.curve == Curve::stacked;
  std::vector<Key> keys;
  keys.reserve(chart.series.size());
  for (const Series& series : chart.series) {
    keys.push_back(
        {series.name, {svg::palette(series.colour), kLineWidth, series.stroke}, stacked});
  }
  if (stacked || keys.size() > kMaxCompared || stops.empty()) return keys;
  const std::vector<std::size_t> order = drawing_order(chart);
  for (std::size_t under = order.size(); under-- > 0;) {
    svg::Pen& pen = keys[order[under]].pen;
    for (std::size_t over = under + 1; over < order.size(); ++over) {
      if (!coincide(order[under], order[over], stops)) continue;
      const svg::Pen& cover = keys[order[over]].pen;
      pen.width = std::clamp(cover.width + kWidening, pen.width, kWidest);
      pen.pale = true;
    }
  }
  return keys;
}

// Holds the last value to the right edge.
svg::Path steps_through(std::span<const Point> points, bool from_zero, const Plot& plot) {
  svg::Path path;
  path.move(plot.place({points.front().x, from_zero ? 0 : points.front().y}));
  for (const Point& point : points) path.step(plot.place(point));
  const Point last = plot.place(points.back());
  path.step({std::max(last.x, plot.box.right), last.y});
  return path;
}

std::string draw_line(std::span<const Point> points, const svg::Pen& pen, const Plot& plot) {
  constexpr std::size_t kMaxDots = 40;
  svg::Path path;
  path.move(plot.place(points.front()));
  std::string dots;
  for (const Point& point : points) {
    path.line(plot.place(point));
    if (points.size() <= kMaxDots)
      dots += svg::dot(plot.place(point), pen.width / 2 + 2, pen.colour);
  }
  return path.stroked(pen) + dots;
}

std::string draw_margins(const Series& series, std::span<const Point> points, const Plot& plot) {
  std::string marks;
  for (const auto [x, y] : points) {
    if (const double margin = margin_at(series, x); std::isfinite(margin)) {
      marks += error_bar(plot.place({x, y - margin}), plot.place({x, y + margin}),
                         svg::palette(series.colour));
    }
  }
  return marks;
}

std::string draw_curves(const LineChart& chart, const Thinned& thin, std::span<const Key> keys,
                        const Plot& plot) {
  std::string marks;
  for (const std::size_t series : drawing_order(chart)) {
    const std::vector<Point>& points = thin[series];
    if (points.empty()) continue;
    if (chart.curve == Curve::lines) {
      marks += draw_margins(chart.series[series], points, plot);
      marks += draw_line(points, keys[series].pen, plot);
    } else {
      const bool from_zero = plot.x.offset(points.front().x) > 1 || rises_throughout(points);
      marks += steps_through(points, from_zero, plot).stroked(keys[series].pen);
    }
  }
  return marks;
}

// Each layer is filled down to the axis, behind those below it, so that no seams show.
std::string draw_stack(const Thinned& thin, std::span<const Key> keys, const Plot& plot) {
  std::string marks;
  std::vector<Point> pile;
  for (std::size_t series = 0; series < thin.size(); ++series) {
    if (thin[series].empty()) continue;
    const bool adds = std::ranges::any_of(thin[series], [](Point point) { return point.y > 0; });
    if (!adds && !pile.empty()) continue;  // a stack that is always 0 still gets its flat line
    pile.resize(thin[series].size());
    for (std::size_t at = 0; at < pile.size(); ++at) {
      pile[at] = {thin[series][at].x, pile[at].y + std::max(thin[series][at].y, 0.0)};
    }
    svg::Path path = steps_through(pile, true, plot);
    path.step({std::max(plot.across(pile.back().x), plot.box.right), plot.down(0)});
    marks.insert(0, path.filled(keys[series].pen.colour));
  }
  return marks;
}

// Keeps what lies beyond an axis's `max` out of the margins.
std::string clipped(const std::string& marks, const Box& box, std::string_view id) {
  constexpr double kOverhang = 5;
  return fmt::format(
      "<clipPath id=\"clip-{0}\">{1}</clipPath>\n<g clip-path=\"url(#clip-{0})\">\n{2}</g>\n", id,
      svg::rectangle({box.left - kOverhang, box.top - kOverhang},
                     box.right - box.left + 2 * kOverhang, box.bottom - box.top + 2 * kOverhang,
                     "none"),
      marks);
}

Plot lay_out(const LineChart& chart, const Curves& curves) {
  Extent heights = curves.y_extent();
  for (const Series& series : chart.series) {
    for (std::size_t at = 0; at < std::min(series.margins.size(), series.points.size()); ++at)
      heights.add_interval(series.points[at].y, series.margins[at]);
  }
  return lay_out_plot(
      chart.x, curves.x_extent(), chart.curve == Curve::lines ? Ends::on_ticks : Ends::on_data,
      Ruler(chart.y, heights, kPlotHeight, Direction::up, ends_of(chart.y)), keys_of(chart, {}));
}

}  // namespace

Drawing draw(const LineChart& chart, std::string_view id) {
  const Curves curves(chart);
  Drawing drawing{.csv = csv_of(chart, {}), .notes = left_out_notes(curves.not_finite())};
  if (curves.empty()) return drawing;

  const Plot plot = lay_out(chart, curves);
  const std::size_t columns = std::clamp<std::size_t>(kPointBudget / 4 / chart.series.size(), 4,
                                                      static_cast<std::size_t>(plot.x.length()));
  const Thinned thin = curves.thinned_to(plot.x, columns);
  std::vector<Stop> stops;
  for (const double x : resting_places(chart.curve, thin, plot.x, columns)) {
    stops.push_back(stop_at(x, chart, curves, plot));
  }
  const std::vector<Key> keys = keys_of(chart, stops);

  drawing.marks = draw_frame(plot, chart.x, chart.y, keys);
  drawing.marks += clipped(chart.curve == Curve::stacked ? draw_stack(thin, keys, plot)
                                                         : draw_curves(chart, thin, keys, plot),
                           plot.box, id);
  drawing.height = plot.box.bottom + kAxisHeight;
  drawing.hover = hover_json(plot.box, Direction::across, keys, chart.y, stops);
  drawing.csv = csv_of(chart, thin);
  return drawing;
}

}  // namespace berth::report
