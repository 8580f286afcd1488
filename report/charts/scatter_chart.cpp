#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/charts/chart.hpp"

namespace berth::report {
namespace {

constexpr double kScatterHeight = 280;
constexpr double kRadius = 3;
constexpr double kCell = 5;  // pixels; a cell gets one dot, which bounds the size of the figure
constexpr std::array<std::string_view, 5> kShades{"#b7d4ea", "#7fb3d9", "#4489c0", "#1c5c9c",
                                                  "#0a2f5e"};

struct Dot {
  ScatterPoint point;
  std::int64_t stands_for = 0;
};

bool is_finite(const ScatterPoint& point) { return std::isfinite(point.x + point.y + point.shade); }

std::string_view colour_of(double shade) {
  constexpr double kSteps = kShades.size();
  return kShades[static_cast<std::size_t>(std::clamp(shade * kSteps, 0.0, kSteps - 1))];
}

// The palest first.
std::vector<Dot> dots_of(const ScatterChart& chart, const Ruler& x, const Ruler& y) {
  const auto darkness = [](const ScatterPoint& point) {
    return std::tuple(point.shade, point.y, point.x);
  };
  std::map<std::pair<double, double>, Dot> cells;
  for (const ScatterPoint& point : chart.points) {
    if (!is_finite(point)) continue;
    Dot& dot =
        cells[{std::floor(x.offset(point.x) / kCell), std::floor(y.offset(point.y) / kCell)}];
    if (dot.stands_for++ == 0 || darkness(point) > darkness(dot.point)) dot.point = point;
  }
  std::vector<Dot> dots;
  dots.reserve(cells.size());
  for (const auto& [cell, dot] : cells) dots.push_back(dot);
  std::ranges::sort(dots, {}, [&](const Dot& dot) { return darkness(dot.point); });
  return dots;
}

std::string csv_of(const ScatterChart& chart, std::span<const Dot> dots) {
  return csv_text([&](CsvWriter& csv) {
    csv.row(printable(axis_title(chart.x, "X")), printable(axis_title(chart.y, "Y")),
            printable(chart.shade_label), "Points");
    for (const auto& [point, stands_for] : dots) csv.row(point.x, point.y, point.shade, stands_for);
  });
}

}  // namespace

Drawing draw(const ScatterChart& chart) {
  Extent across;
  Extent up;
  std::size_t not_finite = 0;
  for (const ScatterPoint& point : chart.points) {
    if (is_finite(point)) {
      across.add(point.x);
      up.add(point.y);
    } else {
      ++not_finite;
    }
  }
  Drawing drawing{.csv = csv_of(chart, {}), .notes = left_out_notes(not_finite)};
  if (not_finite == chart.points.size()) return drawing;
  for (const Point& point : chart.in_view) {
    across.add(point.x);
    up.add(point.y);
  }

  constexpr std::size_t kStep = 100 / kShades.size();
  std::array<std::string, kShades.size()> names;
  std::array<Key, kShades.size()> keys{};
  for (std::size_t at = 0; at < kShades.size(); ++at) {
    names[at] = fmt::format("{}{}–{}%", at == 0 ? chart.shade_label + ' ' : "", at * kStep,
                            (at + 1) * kStep);
    keys[at] = {names[at], {kShades[at]}, true};
  }
  const Plot plot =
      lay_out_plot(chart.x, across, ends_of(chart.x),
                   Ruler(chart.y, up, kScatterHeight, Direction::up, ends_of(chart.y)), keys);

  const std::vector<Dot> dots = dots_of(chart, plot.x, plot.y);
  drawing.marks = draw_frame(plot, chart.x, chart.y, keys);
  for (const auto& [point, stands_for] : dots)
    drawing.marks += svg::dot(plot.place({point.x, point.y}), kRadius, colour_of(point.shade));
  if (dots.size() + not_finite < chart.points.size())
    drawing.notes.emplace_back("Of points that cover each other, the darkest is drawn");
  drawing.height = plot.box.bottom + kAxisHeight;
  drawing.csv = csv_of(chart, dots);
  return drawing;
}

}  // namespace berth::report
