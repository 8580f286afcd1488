// What bar and dot charts share: a row for each category, and values that run across.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "report/charts/chart.hpp"

namespace berth::report {

inline constexpr std::size_t kMaxRows = 40;
inline constexpr double kRowTextSize = 12;

struct Rows {
  struct Style {
    double right = 0;  // of the plot, at the most
    Ends ends = Ends::from_zero;
    double least_pitch = 0;
    double most_pitch = 0;  // unless the least is more
  };

  // For the first kMaxRows categories.
  static Rows lay_out(const Axis& value, std::string_view category_label,
                      std::span<const std::string> categories, std::span<const Key> keys,
                      const Extent& extent, const Style& style);

  double middle(std::size_t row) const {
    return box.top + pitch * (static_cast<double>(row) + 0.5);
  }
  double across(double value) const {
    return std::clamp(box.left + ruler.offset(value), box.left, box.right);
  }

  Ruler ruler;
  Box box;
  double pitch;
  std::vector<Stop> stops{};  // one for each row, still without readings
  std::string frame{};        // the legend, the axis and the names
};

template <class Series>
std::vector<Key> filled_keys(const std::vector<Series>& all) {
  std::vector<Key> keys;
  keys.reserve(all.size());
  for (const Series& series : all)
    keys.push_back({series.name, {svg::palette(series.colour)}, true});
  return keys;
}

// `rows` is what the chart calls them.
std::vector<std::string> notes_on_rows(std::size_t not_finite, std::size_t categories,
                                       std::string_view rows);

template <class Chart>
std::size_t count_not_finite(const Chart& chart) {
  std::size_t count = 0;
  for (const auto& series : chart.series) {
    if (series.values.size() != chart.categories.size())
      throw std::invalid_argument("a series must have one value for each category");
    count +=
        std::ranges::count_if(series.values, [](double value) { return !std::isfinite(value); });
  }
  return count;
}

// A line for each category and series, with the margin if the series have margins.
std::string rows_as_csv(const BarChart& chart);
std::string rows_as_csv(const DotChart& chart);

}  // namespace berth::report
