#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "report/charts/markup.hpp"
#include "report/charts/rows.hpp"

namespace berth::report {
namespace {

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

// Draws the bars, in a drawing that has its notes and data already.
Drawing with_bars(Drawing drawing, const BarChart& chart, std::span<const Bar> bars) {
  Extent extent;
  extent.add(0);
  double totals = 0;
  for (const Bar& bar : bars) {
    for (const auto& segment : bar.segments) extent.add(segment.value_or(Segment{}).to);
    totals = std::max(totals, text_width(bar.total, kRowTextSize));
  }
  const std::vector<Key> keys = filled_keys(chart.series);
  Rows rows = Rows::lay_out(chart.value, chart.category_label, chart.categories, keys, extent,
                            {kFigureWidth - totals - 8, Ends::from_zero, 20, 40});

  drawing.marks = rows.frame;
  for (std::size_t row = 0; row < bars.size(); ++row) {
    const Bar& bar = bars[row];
    const double middle = rows.middle(row);
    for (std::size_t series = 0; series < keys.size(); ++series) {
      const auto& segment = bar.segments[series];
      auto& reading = rows.stops[row].readings.emplace_back();
      if (!segment) continue;
      const double from = rows.across(segment->from);
      const double to = rows.across(segment->to);
      reading = Reading{chart.series[series].values[row], to};
      if (from == to) continue;
      drawing.marks +=
          svg::rectangle({std::min(from, to), middle - rows.pitch * 0.32}, std::abs(to - from),
                         rows.pitch * 0.64, keys[series].pen.colour);
    }
    drawing.marks +=
        svg::text({rows.across(bar.whole.to) + 5, middle + 4}, bar.total, {kRowTextSize});
  }
  const double zero = rows.across(0);
  drawing.marks +=
      svg::Path().move({zero, rows.box.top}).step({zero, rows.box.bottom}).stroked(kAxisPen);
  drawing.height = rows.box.bottom + kAxisHeight;
  drawing.hover = hover_json(rows.box, Direction::up, keys, chart.value, rows.stops);
  return drawing;
}

}  // namespace

Drawing draw(const BarChart& chart) {
  const std::size_t not_finite = count_not_finite(chart);
  const std::size_t categories = chart.categories.size();
  Drawing drawing{.csv = rows_as_csv(chart),
                  .notes = notes_on_rows(not_finite, categories, "bars")};
  if (not_finite == categories * chart.series.size()) return drawing;

  std::vector<Bar> bars(std::min(categories, kMaxRows));
  for (std::size_t category = 0; category < bars.size(); ++category)
    bars[category] = bar_of(chart, category);
  return with_bars(std::move(drawing), chart, bars);
}

}  // namespace berth::report
