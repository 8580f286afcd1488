#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "report/chart.hpp"
#include "report/csv.hpp"
#include "report/format.hpp"
#include "report/markup.hpp"
#include "workloads/text.hpp"

namespace berth::report {
namespace {

constexpr std::size_t kMostBars = 40;
constexpr double kTextSize = 12;
constexpr double kLongestName = 210;

struct Segment {
  double from = 0;
  double to = 0;
};

// One category. Positive values run right from zero, and negative ones left.
struct Bar {
  std::string name{};
  std::vector<std::optional<Segment>> segments{};  // one for each series
  Segment whole{};
  std::string total{};
};

Bar bar_of(const BarChart& chart, std::size_t category) {
  Bar bar{shortened(chart.categories[category], kTextSize, kLongestName)};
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

std::string csv_of(const BarChart& chart) {
  std::string text;
  CsvWriter csv([&](std::string_view chunk) { text += chunk; });
  csv.row(chart.category_label.empty() ? "Category" : printable(chart.category_label), "Series",
          printable(axis_title(chart.value, "Value")));
  for (std::size_t category = 0; category < chart.categories.size(); ++category) {
    for (const BarSeries& series : chart.series) {
      csv.row(printable(chart.categories[category]), printable(series.name),
              series.values[category]);
    }
  }
  csv.finish();
  return text;
}

std::size_t count_not_finite(const BarChart& chart) {
  std::size_t count = 0;
  for (const BarSeries& series : chart.series) {
    if (series.values.size() != chart.categories.size()) {
      throw std::invalid_argument("a series of a bar chart must have one value for each category");
    }
    count +=
        std::ranges::count_if(series.values, [](double value) { return !std::isfinite(value); });
  }
  return count;
}

// Draws the bars, in a drawing that has its notes and data already.
Drawing with_bars(Drawing drawing, const BarChart& chart, std::span<const Bar> bars) {
  Extent extent;
  extent.add(0);
  double names = text_width(shortened(chart.category_label, kTextSize, kLongestName), kTextSize);
  double totals = 0;
  for (const Bar& bar : bars) {
    for (const auto& segment : bar.segments) extent.add(segment.value_or(Segment{}).to);
    names = std::max(names, text_width(bar.name, kTextSize));
    totals = std::max(totals, text_width(bar.total, kTextSize));
  }
  std::vector<Key> keys;
  keys.reserve(chart.series.size());
  for (const BarSeries& series : chart.series)
    keys.push_back({series.name, {svg::palette(series.colour)}, true});

  // With room for bold type, and for a fallback font that is wider.
  const double left = std::ceil(std::max(names * 1.15, 30.0)) + 10;
  const Ruler ruler =
      ruler_across(chart.value, extent, left, kFigureWidth - totals - 8, Ends::from_zero);
  const Drawing legend = draw_legend(keys, 0);
  const double pitch = std::clamp(250.0 / static_cast<double>(bars.size()), 20.0, 40.0);
  const double top = legend.height + (chart.category_label.empty() ? 0 : 10);
  const Box box{left, top, left + ruler.length(), top + pitch * static_cast<double>(bars.size())};
  const auto across = [&](double value) {
    return std::clamp(left + ruler.offset(value), box.left, box.right);
  };

  drawing.marks = legend.marks + draw_axis_across(chart.value, ruler, box);
  drawing.marks +=
      svg::text({left - 8, top - 4}, shortened(chart.category_label, kTextSize, kLongestName),
                {kTextSize, svg::Anchor::end, svg::kMutedInk, true});
  std::vector<Stop> stops;
  for (std::size_t category = 0; category < bars.size(); ++category) {
    const Bar& bar = bars[category];
    const double middle = top + pitch * (static_cast<double>(category) + 0.5);
    Stop& stop = stops.emplace_back(Stop{middle, chart.categories[category]});
    for (std::size_t series = 0; series < keys.size(); ++series) {
      const auto& segment = bar.segments[series];
      auto& reading = stop.readings.emplace_back();
      if (!segment) continue;
      const double from = across(segment->from);
      const double to = across(segment->to);
      reading = Reading{chart.series[series].values[category], to};
      if (from == to) continue;
      drawing.marks += svg::rectangle({std::min(from, to), middle - pitch * 0.32},
                                      std::abs(to - from), pitch * 0.64, keys[series].pen.colour);
    }
    drawing.marks += svg::text({left - 8, middle + 4}, bar.name, {kTextSize, svg::Anchor::end});
    drawing.marks += svg::text({across(bar.whole.to) + 5, middle + 4}, bar.total, {kTextSize});
  }
  drawing.marks +=
      svg::Path().move({across(0), box.top}).step({across(0), box.bottom}).stroked(kAxisPen);
  drawing.height = box.bottom + kAxisHeight;
  drawing.hover = hover_json(box, Direction::up, keys, chart.value, stops);
  return drawing;
}

}  // namespace

Drawing draw(const BarChart& chart) {
  const std::size_t not_finite = count_not_finite(chart);
  const std::size_t categories = chart.categories.size();
  Drawing drawing{.csv = csv_of(chart)};
  if (not_finite > 0) drawing.notes.push_back(left_out_note(not_finite));
  if (not_finite == categories * chart.series.size()) return drawing;

  if (categories > kMostBars) {
    drawing.notes.push_back(fmt::format("The first {} bars of {}; the CSV has all", kMostBars,
                                        format_count(static_cast<std::int64_t>(categories))));
  }
  std::vector<Bar> bars(std::min(categories, kMostBars));
  for (std::size_t category = 0; category < bars.size(); ++category)
    bars[category] = bar_of(chart, category);
  return with_bars(std::move(drawing), chart, bars);
}

}  // namespace berth::report
