
#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/units.hpp"
#include "io/values/number.hpp"
#include "report/experiments/sweep.hpp"
#include "run/estimates.hpp"
#include "scenario/quantity.hpp"

namespace berth::sweep {
namespace {

constexpr std::size_t kMaxSeries = 10;  // as many as there are colours

double scaled(std::optional<double> value, const Metric& metric) {
  return value ? *value * metric.scale : std::nan("");
}

// Seconds become minutes or hours where there are many.
Metric in_handy_unit(Metric metric, std::span<const Estimate> estimates) {
  if (metric.unit != "s") return metric;
  for (const auto& [name, length] : {std::pair("min", kMinute), {"h", kHour}}) {
    const double seconds = to_seconds(length);
    if (std::ranges::none_of(estimates,
                             [&](const Estimate& one) { return one.mean > 3 * seconds; }))
      break;
    metric.unit = name;
    metric.scale = 1 / seconds;
  }
  return metric;
}

struct NumericAxis {
  std::vector<double> places{};
  std::string unit{};
};

// Where each step lies, if all are numbers, all sizes or all times.
std::optional<NumericAxis> as_numbers(const Axis& axis) {
  if (axis.name == "cases" || axis.name == "seed") return std::nullopt;
  const std::string unit(cut_unit(axis.steps.back()[0].label).second);
  const auto read = [&](std::string_view text) {
    if (unit.empty()) return quantity::number(text);
    return quantity::milliseconds("1" + unit) ? quantity::milliseconds(text) : parse_size(text);
  };
  const auto one = read("1" + unit);
  NumericAxis numbers{.unit = unit};
  for (const Step& step : axis.steps) {
    const auto value = read(step[0].label);
    if (!value || !one) return std::nullopt;
    numbers.places.push_back(*value / *one);
  }
  return numbers;
}

std::vector<std::string> marked_names(const Comparison& comparison, const Grouping& groups) {
  std::vector<std::string> names(groups.size());
  const std::vector<bool> knew = comparison.knew_durations(groups);
  for (std::size_t group = 0; group < names.size(); ++group) {
    names[group] = groups.name(group);
    if (knew[group] && !names[group].empty()) names[group] += fmt::format(" ({})", kRealDurations);
  }
  return names;
}

report::Series line_through(std::string name, std::size_t colour, std::span<const double> places,
                            std::span<const Estimate> estimates, const Metric& metric) {
  std::vector<std::size_t> order(places.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return places[at]; });
  report::Series line{.name = std::move(name), .colour = colour};
  for (const std::size_t at : order) {
    line.points.push_back({places[at], scaled(estimates[at].mean, metric)});
    line.margins.push_back(scaled(estimates[at].margin, metric));
  }
  return line;
}

std::string caption_of(const Comparison& comparison, const Grouping& shown) {
  const Grouping all = comparison.contenders.and_then(comparison.settings);
  const auto is_shown = [&](std::size_t axis) {
    return std::ranges::count(shown.axes(), axis) > 0;
  };
  std::vector<std::size_t> rest = all.axes();
  std::erase_if(rest, is_shown);
  const bool has_bars =
      comparison.has_intervals() && !std::ranges::all_of(comparison.seeds.axes(), is_shown);
  return (rest.empty() ? ""
                       : fmt::format("Means over {}. ", Grouping(comparison.grid, rest).title())) +
         (has_bars ? "Bars are 95% confidence intervals over the seeds." : "");
}

// A line for each of the best contenders. `metric_at` gives the metric of one load.
report::Figure against_load(const Comparison& comparison, int top_load, report::Figure figure,
                            const report::Axis& y, Metric (*metric_at)(int)) {
  std::vector<double> loads;
  std::vector<std::vector<Estimate>> by_contender(comparison.contenders.size());
  for (const int load : kLoads) {
    if (load > top_load) break;
    loads.push_back(load);
    const std::vector<Estimate> all = comparison.estimates(metric_at(load), comparison.contenders);
    for (std::size_t one = 0; one < all.size(); ++one) by_contender[one].push_back(all[one]);
  }
  report::LineChart chart{{"Load", "% of the GPUs asked for"}, y, report::Curve::lines};
  const std::vector<Standing>& standings = comparison.rankings().front().standings;
  const bool are_few = standings.size() <= kMaxSeries;
  for (std::size_t place = 0; place < std::min(standings.size(), kMaxSeries); ++place) {
    const std::size_t one = are_few ? place : standings[place].contender;
    chart.series.push_back(
        line_through(comparison.contenders.name(one), place, loads, by_contender[one], {}));
  }
  figure.caption += caption_of(comparison, comparison.contenders);
  if (!are_few) figure.caption += fmt::format(" The best {} of {}.", kMaxSeries, standings.size());
  figure.chart = std::move(chart);
  return figure;
}

report::Figure unallocated(report::Figure figure) {
  figure.id = "unallocated_by_load";
  figure.title = "Unallocated GPU against load";
  auto& chart = std::get<report::LineChart>(figure.chart);
  chart.y = {"Unallocated", "% of all GPUs"};
  for (report::Series& series : chart.series) {
    for (report::Point& point : series.points) point.y = 100 - point.y;
  }
  return figure;
}

bool varies_workload(const Axis& axis) {
  return axis.steps.size() > 1 && std::ranges::any_of(axis.keys, [](const std::string& key) {
           return key == "workload" || key == "workload.trace";
         });
}

}  // namespace

report::Figure metric_against_axis(const Comparison& comparison, Metric metric, std::size_t axis) {
  const Grid& grid = comparison.grid;
  std::vector<std::size_t> others = comparison.contenders.axes();
  std::erase(others, axis);
  while (Grouping(grid, others).size() > kMaxSeries) others.pop_back();
  const Grouping series(grid, others);
  const Grouping steps(grid, {axis});
  const Grouping shown = series.and_then(steps);
  const std::vector<Estimate> all = comparison.estimates(metric, shown);
  metric = in_handy_unit(std::move(metric), all);
  const auto estimates_of = [&](std::size_t one) {
    return std::span(all).subspan(one * steps.size(), steps.size());
  };

  const std::vector<std::string> series_names = marked_names(comparison, series);
  const std::string& name = grid.axes[axis].name;
  const report::Axis values{.label = metric.title,
                            .unit = metric.unit,
                            .from_zero = metric.unit != "%" && !metric.higher_is_better};
  report::Figure figure{fmt::format("{}_by_{}", metric.key, name), metric.title,
                        caption_of(comparison, shown)};
  if (const auto numbers = as_numbers(grid.axes[axis])) {
    report::LineChart chart{{name, numbers->unit}, values, report::Curve::lines};
    for (std::size_t one = 0; one < series.size(); ++one)
      chart.series.push_back(
          line_through(series_names[one], one, numbers->places, estimates_of(one), metric));
    figure.chart = std::move(chart);
    return figure;
  }
  report::DotChart chart{values, name};
  chart.categories = marked_names(comparison, steps);
  for (std::size_t one = 0; one < series.size(); ++one) {
    report::DotSeries& dots =
        chart.series.emplace_back(report::DotSeries{.name = series_names[one], .colour = one});
    for (const Estimate& estimate : estimates_of(one)) {
      dots.values.push_back(scaled(estimate.mean, metric));
      dots.margins.push_back(scaled(estimate.margin, metric));
    }
  }
  figure.chart = std::move(chart);
  return figure;
}

report::Section inflation_section(const Comparison& comparison, int top_load) {
  const report::Figure allocation = against_load(
      comparison, top_load, {"allocation_by_load", "GPU allocation against load"},
      {.label = "Allocated", .unit = "% of all GPUs", .from_zero = false}, allocation_at);
  report::Section section{"Allocation and fragmentation",
                          "Jobs arrive and never leave. Load is the GPU that they have asked for, "
                          "against all that the fleet has.",
                          {allocation, unallocated(allocation),
                           against_load(comparison, top_load,
                                        {"fragmentation_by_load", "Fragmentation against load",
                                         "The idle GPU that a typical job could not use. "},
                                        {"Fragmented", "% of idle GPU"}, fragmentation_at)}};
  const std::vector<Axis>& axes = comparison.grid.axes;
  if (const auto axis = std::ranges::find_if(axes, varies_workload); axis != axes.end()) {
    report::Figure figure =
        metric_against_axis(comparison, allocation_at(top_load), axis - axes.begin());
    figure.id = "allocation_by_workload";
    figure.title += ", by workload";
    section.items.emplace_back(std::move(figure));
  }
  return section;
}

}  // namespace berth::sweep
