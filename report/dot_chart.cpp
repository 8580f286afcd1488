#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/core.h>

#include "report/chart.hpp"
#include "report/csv.hpp"
#include "report/format.hpp"
#include "report/markup.hpp"
#include "workloads/text.hpp"

namespace berth::report {
namespace {

constexpr std::size_t kMostRows = 40;
constexpr double kTextSize = 12;
constexpr double kLongestName = 200;
constexpr double kDotPitch = 5.5;

std::string csv_of(const DotChart& chart) {
  std::string text;
  CsvWriter csv([&](std::string_view chunk) { text += chunk; });
  csv.row(chart.category_label.empty() ? "Category" : printable(chart.category_label), "Series",
          printable(axis_title(chart.value, "Value")), "Margin");
  for (std::size_t row = 0; row < chart.categories.size(); ++row) {
    for (const DotSeries& series : chart.series) {
      csv.row(printable(chart.categories[row]), printable(series.name), series.values[row],
              series.margins[row]);
    }
  }
  csv.finish();
  return text;
}

std::string name_of(std::string_view name) { return shortened(name, kTextSize, kLongestName); }

// Draws the first `rows` categories, in a drawing that has its notes and data already.
Drawing with_dots(Drawing drawing, const DotChart& chart, std::size_t rows, const Extent& extent) {
  double names = std::max(30.0, text_width(name_of(chart.category_label), kTextSize) * 1.1);
  for (std::size_t row = 0; row < rows; ++row)
    names = std::max(names, text_width(name_of(chart.categories[row]), kTextSize));
  std::vector<Key> keys;
  keys.reserve(chart.series.size());
  for (const DotSeries& series : chart.series)
    keys.push_back({series.name, {svg::palette(series.colour)}, true});

  // Room for a wider font than Helvetica, since a long name would lose its first letters.
  const double left = std::ceil(names * 1.12) + 12;
  const Ruler ruler = ruler_across(chart.value, extent, left, kFigureWidth - 10,
                                   chart.value.from_zero ? Ends::from_zero : Ends::on_ticks);
  const Drawing legend = draw_legend(keys, 0);
  const double spread = kDotPitch * static_cast<double>(keys.size() - 1);
  const double pitch =
      std::max(std::clamp(250 / static_cast<double>(rows), 20.0, 50.0), spread + 12);
  const double top = legend.height + (chart.category_label.empty() ? 0 : 10);
  const Box box{left, top, left + ruler.length(), top + pitch * static_cast<double>(rows)};
  const auto across = [&](double value) {
    return std::clamp(left + ruler.offset(value), box.left, box.right);
  };

  std::string bands;
  std::string marks = svg::text({left - 10, top - 4}, name_of(chart.category_label),
                                {kTextSize, svg::Anchor::end, svg::kMutedInk, true});
  std::vector<Stop> stops;
  for (std::size_t row = 0; row < rows; ++row) {
    const double middle = top + pitch * (static_cast<double>(row) + 0.5);
    if (row % 2 == 0)
      bands += svg::rectangle({left, middle - pitch / 2}, ruler.length(), pitch, "#f5f7fa");
    marks += svg::text({left - 10, middle + 4}, name_of(chart.categories[row]),
                       {kTextSize, svg::Anchor::end});
    Stop& stop = stops.emplace_back(Stop{middle, chart.categories[row]});
    for (std::size_t series = 0; series < keys.size(); ++series) {
      const double value = chart.series[series].values[row];
      const double margin = chart.series[series].margins[row];
      const double y = middle - spread / 2 + kDotPitch * static_cast<double>(series);
      auto& reading = stop.readings.emplace_back();
      if (!std::isfinite(value)) continue;
      reading = Reading{value, across(value)};
      const std::string_view colour = keys[series].pen.colour;
      if (std::isfinite(margin))
        marks += error_bar({across(value - margin), y}, {across(value + margin), y}, colour);
      marks += svg::dot({across(value), y}, 3.2, colour);
    }
  }
  drawing.marks = bands + legend.marks + draw_axis_across(chart.value, ruler, box) + marks;
  drawing.height = box.bottom + kAxisHeight;
  drawing.hover = hover_json(box, Direction::up, keys, chart.value, stops);
  return drawing;
}

}  // namespace

Drawing draw(const DotChart& chart) {
  const std::size_t categories = chart.categories.size();
  const std::size_t rows = std::min(categories, kMostRows);
  Extent extent;
  std::size_t not_finite = 0;
  for (const DotSeries& series : chart.series) {
    if (series.values.size() != categories || series.margins.size() != categories)
      throw std::invalid_argument("a series of a dot chart must have one value for each category");
    for (std::size_t row = 0; row < rows; ++row) {
      std::isfinite(series.values[row]) ? extent.add(series.values[row]) : void(++not_finite);
      extent.add_interval(series.values[row], series.margins[row]);
    }
  }
  Drawing drawing{.csv = csv_of(chart)};
  if (not_finite > 0) drawing.notes.push_back(left_out_note(not_finite));
  if (categories > rows) {
    drawing.notes.push_back(fmt::format("The first {} rows of {}; the CSV has all", rows,
                                        format_count(static_cast<std::int64_t>(categories))));
  }
  if (extent.min > extent.max) return drawing;
  return with_dots(std::move(drawing), chart, rows, extent);
}

}  // namespace berth::report
