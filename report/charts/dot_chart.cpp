#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "report/charts/rows.hpp"

namespace berth::report {
namespace {

constexpr double kDotPitch = 5.5;

// Draws the dots, in a drawing that has its notes and data already.
Drawing with_dots(Drawing drawing, const DotChart& chart, const Extent& extent) {
  const std::vector<Key> keys = filled_keys(chart.series);
  const double spread = kDotPitch * static_cast<double>(keys.size() - 1);
  Rows rows =
      Rows::lay_out(chart.value, chart.category_label, chart.categories, keys, extent,
                    {kFigureWidth - 10, ends_of(chart.value), std::max(spread + 12, 20.0), 50});

  std::string bands;
  std::string dots;
  for (std::size_t row = 0; row < rows.stops.size(); ++row) {
    const double middle = rows.middle(row);
    if (row % 2 == 0) {
      bands += svg::rectangle({rows.box.left, middle - rows.pitch / 2}, rows.ruler.length(),
                              rows.pitch, "#f5f7fa");
    }
    for (std::size_t series = 0; series < keys.size(); ++series) {
      const double value = chart.series[series].values[row];
      const double margin = chart.series[series].margins[row];
      const double y = middle - spread / 2 + kDotPitch * static_cast<double>(series);
      auto& reading = rows.stops[row].readings.emplace_back();
      if (!std::isfinite(value)) continue;
      reading = Reading{value, rows.across(value)};
      const std::string_view colour = keys[series].pen.colour;
      if (std::isfinite(margin))
        dots +=
            error_bar({rows.across(value - margin), y}, {rows.across(value + margin), y}, colour);
      dots += svg::dot({rows.across(value), y}, 3.2, colour);
    }
  }
  drawing.marks = bands + rows.frame + dots;
  drawing.height = rows.box.bottom + kAxisHeight;
  drawing.hover = hover_json(rows.box, Direction::up, keys, chart.value, rows.stops);
  return drawing;
}

}  // namespace

Drawing draw(const DotChart& chart) {
  const std::size_t not_finite = count_not_finite(chart);
  const std::size_t categories = chart.categories.size();
  Extent extent;
  for (const DotSeries& series : chart.series) {
    if (series.margins.size() != categories)
      throw std::invalid_argument("a series must have one margin for each category");
    for (std::size_t row = 0; row < std::min(categories, kMaxRows); ++row) {
      if (std::isfinite(series.values[row])) extent.add(series.values[row]);
      extent.add_interval(series.values[row], series.margins[row]);
    }
  }
  Drawing drawing{.csv = rows_as_csv(chart),
                  .notes = notes_on_rows(not_finite, categories, "rows")};
  if (extent.min > extent.max) return drawing;
  return with_dots(std::move(drawing), chart, extent);
}

}  // namespace berth::report
