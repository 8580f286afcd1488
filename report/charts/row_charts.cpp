// Bar and dot charts: a row for each category, and values that run across.
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <type_traits>

#include <fmt/core.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "report/charts/chart.hpp"
#include "report/charts/markup.hpp"

namespace berth::report {
namespace {

constexpr std::size_t kMaxRows = 40;
constexpr double kRowTextSize = 12;

// A line for each category and series, with the margin if the series have margins.
template <class Chart>
void write_rows(const Chart& chart, CsvWriter& csv) {
  constexpr bool kHasMargins = std::is_same_v<Chart, DotChart>;
  csv.cells(chart.category_label.empty() ? "Category" : printable(chart.category_label), "Series",
            printable(axis_title(chart.value, "Value")));
  kHasMargins ? csv.row("Margin") : csv.end_row();
  for (std::size_t row = 0; row < chart.categories.size(); ++row) {
    const std::string category = printable(chart.categories[row]);
    for (const auto& series : chart.series) {
      csv.cells(category, printable(series.name), series.values[row]);
      if constexpr (kHasMargins) csv.cell(series.margins[row]);
      csv.end_row();
    }
  }
}

// A drawing that has its data and its notes. `rows` is what the chart calls them.
Drawing without_marks(const auto& chart, std::string_view rows) {
  std::size_t not_finite = 0;
  for (const auto& series : chart.series) {
    if (series.values.size() != chart.categories.size())
      throw std::invalid_argument("a series must have one value for each category");
    not_finite +=
        std::ranges::count_if(series.values, [](double value) { return !std::isfinite(value); });
  }
  Drawing drawing{.csv = csv_text([&](CsvWriter& csv) { write_rows(chart, csv); }),
                  .notes = left_out_notes(not_finite)};
  if (chart.categories.size() > kMaxRows) {
    drawing.notes.push_back(fmt::format("The first {} {} of {}; the CSV has all", kMaxRows, rows,
                                        format_count(std::ssize(chart.categories))));
  }
  return drawing;
}

struct RowStyle {
  double right = 0;  // of the plot, at the most
  Ends ends = Ends::from_zero;
  double least_pitch = 0;
  double most_pitch = 0;  // unless the least is more
};

struct Rows {
  Ruler ruler;
  Box box;
  double pitch;
  std::vector<Key> keys;
  std::vector<Stop> stops{};  // one for each row, still without readings
  std::string frame{};        // the legend, the axis and the names

  double middle(std::size_t row) const {
    return box.top + pitch * (static_cast<double>(row) + 0.5);
  }
  double across(double value) const {
    return std::clamp(box.left + ruler.offset(value), box.left, box.right);
  }
};

// For the first kMaxRows categories.
Rows lay_out_rows(const auto& chart, const Extent& extent, const RowStyle& style) {
  constexpr double kLongestName = 210;
  const auto fitted = [&](std::string_view name) {
    return shortened(name, kRowTextSize, kLongestName);
  };
  const auto categories =
      std::span(chart.categories).first(std::min(chart.categories.size(), kMaxRows));
  double names = text_width(fitted(chart.category_label), kRowTextSize);
  for (const std::string& category : categories)
    names = std::max(names, text_width(fitted(category), kRowTextSize));
  std::vector<Key> keys;
  keys.reserve(chart.series.size());
  for (const auto& series : chart.series)
    keys.push_back({series.name, {svg::palette(series.colour)}, true});

  // With room for bold type, and for a fallback font that is wider.
  const double left = std::ceil(std::max(names * 1.15, 30.0)) + 10;
  const Ruler ruler = ruler_across(chart.value, extent, left, style.right, style.ends);
  const Drawing legend = draw_legend(keys, 0);
  const auto count = static_cast<double>(categories.size());
  const double pitch = std::max(std::min(250 / count, style.most_pitch), style.least_pitch);
  const double top = legend.height + (chart.category_label.empty() ? 0 : 10);
  Rows rows{ruler, {left, top, left + ruler.length(), top + pitch * count}, pitch, keys};

  rows.frame = legend.marks + draw_axis_across(chart.value, ruler, rows.box) +
               svg::text({left - 8, top - 4}, fitted(chart.category_label),
                         {kRowTextSize, svg::Anchor::end, svg::kMutedInk, true});
  for (std::size_t row = 0; row < categories.size(); ++row) {
    rows.stops.push_back({rows.middle(row), categories[row]});
    rows.frame += svg::text({left - 8, rows.middle(row) + 4}, fitted(categories[row]),
                            {kRowTextSize, svg::Anchor::end});
  }
  return rows;
}

struct Segment {
  double from = 0;
  double to = 0;
};

// One category. Positive values run right from zero, and negative ones left.
struct Bar {
  std::vector<std::optional<Segment>> segments{};  // one for each series
  Segment whole{};
  std::string total{};
};

Bar bar_of(const BarChart& chart, std::size_t category) {
  Bar bar;
  bool any = false;
  for (const BarSeries& series : chart.series) {
    const double value = series.values[category];
    auto& segment = bar.segments.emplace_back();
    if (!std::isfinite(value)) continue;
    double& end = value < 0 ? bar.whole.from : bar.whole.to;
    segment = Segment{end, end + value};
    end += value;
    any = true;
  }
  bar.total = any ? format_number(bar.whole.from + bar.whole.to) : "n/a";
  return bar;
}

}  // namespace

Drawing draw(const BarChart& chart) {
  Drawing drawing = without_marks(chart, "bars");
  const auto has_value = [](const BarSeries& series) {
    return std::ranges::any_of(series.values, [](double value) { return std::isfinite(value); });
  };
  if (std::ranges::none_of(chart.series, has_value)) return drawing;

  std::vector<Bar> bars(std::min(chart.categories.size(), kMaxRows));
  Extent extent;
  extent.add(0);
  double totals = 0;
  for (std::size_t row = 0; row < bars.size(); ++row) {
    bars[row] = bar_of(chart, row);
    for (const auto& segment : bars[row].segments) extent.add(segment.value_or(Segment{}).to);
    totals = std::max(totals, text_width(bars[row].total, kRowTextSize));
  }
  Rows rows = lay_out_rows(chart, extent, {kFigureWidth - totals - 8, Ends::from_zero, 20, 40});

  drawing.marks = rows.frame;
  for (std::size_t row = 0; row < bars.size(); ++row) {
    const Bar& bar = bars[row];
    const double middle = rows.middle(row);
    for (std::size_t series = 0; series < rows.keys.size(); ++series) {
      const auto& segment = bar.segments[series];
      auto& reading = rows.stops[row].readings.emplace_back();
      if (!segment) continue;
      const double from = rows.across(segment->from);
      const double to = rows.across(segment->to);
      reading = Reading{chart.series[series].values[row], to};
      if (from == to) continue;
      drawing.marks +=
          svg::rectangle({std::min(from, to), middle - rows.pitch * 0.32}, std::abs(to - from),
                         rows.pitch * 0.64, rows.keys[series].pen.colour);
    }
    drawing.marks +=
        svg::text({rows.across(bar.whole.to) + 5, middle + 4}, bar.total, {kRowTextSize});
  }
  const double zero = rows.across(0);
  drawing.marks +=
      svg::Path().move({zero, rows.box.top}).step({zero, rows.box.bottom}).stroked(kAxisPen);
  drawing.height = rows.box.bottom + kAxisHeight;
  drawing.hover = hover_json(rows.box, Direction::up, rows.keys, chart.value, rows.stops);
  return drawing;
}

Drawing draw(const DotChart& chart) {
  constexpr double kDotPitch = 5.5;
  for (const DotSeries& series : chart.series) {
    if (series.margins.size() != chart.categories.size())
      throw std::invalid_argument("a series must have one margin for each category");
  }
  Drawing drawing = without_marks(chart, "rows");
  Extent extent;
  for (const DotSeries& series : chart.series) {
    for (std::size_t row = 0; row < std::min(chart.categories.size(), kMaxRows); ++row) {
      if (std::isfinite(series.values[row])) extent.add(series.values[row]);
      extent.add_interval(series.values[row], series.margins[row]);
    }
  }
  if (extent.min > extent.max) return drawing;
  const double spread = kDotPitch * static_cast<double>(chart.series.size() - 1);
  Rows rows = lay_out_rows(
      chart, extent, {kFigureWidth - 10, ends_of(chart.value), std::max(spread + 12, 20.0), 50});

  std::string bands;
  std::string dots;
  for (std::size_t row = 0; row < rows.stops.size(); ++row) {
    const double middle = rows.middle(row);
    if (row % 2 == 0) {
      bands += svg::rectangle({rows.box.left, middle - rows.pitch / 2}, rows.ruler.length(),
                              rows.pitch, "#f5f7fa");
    }
    for (std::size_t series = 0; series < rows.keys.size(); ++series) {
      const double value = chart.series[series].values[row];
      const double margin = chart.series[series].margins[row];
      const double y = middle - spread / 2 + kDotPitch * static_cast<double>(series);
      auto& reading = rows.stops[row].readings.emplace_back();
      if (!std::isfinite(value)) continue;
      reading = Reading{value, rows.across(value)};
      const std::string_view ink = rows.keys[series].pen.colour;
      if (std::isfinite(margin))
        dots += error_bar({rows.across(value - margin), y}, {rows.across(value + margin), y}, ink);
      dots += svg::dot({rows.across(value), y}, 3.2, ink);
    }
  }
  drawing.marks = bands + rows.frame + dots;
  drawing.height = rows.box.bottom + kAxisHeight;
  drawing.hover = hover_json(rows.box, Direction::up, rows.keys, chart.value, rows.stops);
  return drawing;
}

}  // namespace berth::report
