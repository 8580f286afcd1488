#include "report/charts/rows.hpp"

#include <type_traits>

#include <fmt/core.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/tables/csv_writer.hpp"
#include "report/charts/markup.hpp"

namespace berth::report {
namespace {

std::string name_of(std::string_view name) {
  constexpr double kLongest = 210;
  return shortened(name, kRowTextSize, kLongest);
}

template <class Chart>
std::string csv_of(const Chart& chart) {
  constexpr bool kHasMargins = std::is_same_v<Chart, DotChart>;
  std::string text;
  CsvWriter csv([&](std::string_view chunk) { text += chunk; });
  const std::string label =
      chart.category_label.empty() ? "Category" : printable(chart.category_label);
  const std::string title = printable(axis_title(chart.value, "Value"));
  kHasMargins ? csv.row(label, "Series", title, "Margin") : csv.row(label, "Series", title);
  for (std::size_t row = 0; row < chart.categories.size(); ++row) {
    const std::string category = printable(chart.categories[row]);
    for (const auto& series : chart.series) {
      if constexpr (kHasMargins) {
        csv.row(category, printable(series.name), series.values[row], series.margins[row]);
      } else {
        csv.row(category, printable(series.name), series.values[row]);
      }
    }
  }
  csv.finish();
  return text;
}

}  // namespace

Rows Rows::lay_out(const Axis& value, std::string_view category_label,
                   std::span<const std::string> categories, std::span<const Key> keys,
                   const Extent& extent, const Style& style) {
  categories = categories.first(std::min(categories.size(), kMaxRows));
  double names = text_width(name_of(category_label), kRowTextSize);
  for (const std::string& category : categories)
    names = std::max(names, text_width(name_of(category), kRowTextSize));

  // With room for bold type, and for a fallback font that is wider.
  const double left = std::ceil(std::max(names * 1.15, 30.0)) + 10;
  const Ruler ruler = ruler_across(value, extent, left, style.right, style.ends);
  const Drawing legend = draw_legend(keys, 0);
  const auto count = static_cast<double>(categories.size());
  const double pitch = std::max(std::min(250 / count, style.most_pitch), style.least_pitch);
  const double top = legend.height + (category_label.empty() ? 0 : 10);
  Rows rows{ruler, {left, top, left + ruler.length(), top + pitch * count}, pitch};

  rows.frame = legend.marks + draw_axis_across(value, ruler, rows.box) +
               svg::text({left - 8, top - 4}, name_of(category_label),
                         {kRowTextSize, svg::Anchor::end, svg::kMutedInk, true});
  for (std::size_t row = 0; row < categories.size(); ++row) {
    rows.stops.push_back({rows.middle(row), categories[row]});
    rows.frame += svg::text({left - 8, rows.middle(row) + 4}, name_of(categories[row]),
                            {kRowTextSize, svg::Anchor::end});
  }
  return rows;
}

std::vector<std::string> notes_on_rows(std::size_t not_finite, std::size_t categories,
                                       std::string_view rows) {
  std::vector<std::string> notes;
  if (not_finite > 0) notes.push_back(left_out_note(not_finite));
  if (categories > kMaxRows) {
    notes.push_back(fmt::format("The first {} {} of {}; the CSV has all", kMaxRows, rows,
                                format_count(static_cast<std::int64_t>(categories))));
  }
  return notes;
}

std::string rows_as_csv(const BarChart& chart) { return csv_of(chart); }
std::string rows_as_csv(const DotChart& chart) { return csv_of(chart); }

}  // namespace berth::report
