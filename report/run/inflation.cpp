// An inflated run has these in place of figures over time.
#include "run/inflation.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "report/run/run_report.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

report::Series series_of(const InflationCurve& curve, std::string name, std::size_t colour,
                         const auto& value_at) {
  report::Series series{.name = std::move(name), .colour = colour};
  for (std::size_t load = 0; load < curve.by_load.size(); ++load)
    series.points.push_back(
        {static_cast<double>(load), std::invoke(value_at, curve.by_load[load])});
  return series;
}

}  // namespace

std::vector<report::Headline> inflation_headlines(const Run& run, const InflationCurve& curve) {
  const LoadPoint& last = curve.by_load.back();
  const std::string at = fmt::format("at load {}%", curve.by_load.size() - 1);
  return {{"Jobs offered", format_count(run.figures.all.total),
           fmt::format("{} never started", format_count(run.figures.all.never_started))},
          {"GPU allocated", fmt::format("{:.2f}%", last.allocated), at},
          {"Fragmented", fmt::format("{:.2f}%", last.fragmented), "of all GPUs, " + at},
          {"First failure", curve.first_failure
                                ? fmt::format("load {}%", format_number(*curve.first_failure))
                                : "none"}};
}

report::Section inflation_section(const InflationCurve& curve) {
  const report::Axis load{"Load", "% of GPUs asked for"};
  const auto idle = [](const LoadPoint& point) { return 100 - point.allocated; };
  const report::LineChart allocation{
      load,
      {.label = "GPUs", .unit = "% of the fleet", .max = 100},
      report::Curve::lines,
      {series_of(curve, "allocated", 0, &LoadPoint::allocated), series_of(curve, "idle", 1, idle)}};
  const report::LineChart fragmentation{
      load,
      {.label = "Fragmented", .unit = "%", .max = 100},
      report::Curve::lines,
      {series_of(curve, "of the fleet's GPUs", 0, &LoadPoint::fragmented),
       series_of(curve, "of the idle GPUs", 1, &LoadPoint::fragmentation_ratio)}};
  return {
      "Inflation",
      "Jobs are offered one at a time, with no clock, and none leaves.",
      {report::Figure{"inflation_allocation", "Allocation",
                      "Past the first failure, allocation rises only as smaller jobs fill gaps.",
                      allocation},
       report::Figure{"inflation_fragmentation", "Fragmentation",
                      "Idle GPU that a typical job of the workload could not use, on average.",
                      fragmentation},
       inflation_table(curve)}};
}

report::Table inflation_table(const InflationCurve& curve) {
  report::Table table{.title = "By load", .columns = {"load"}};
  for (const LoadMeasure& measure : kLoadMeasures) table.columns.emplace_back(measure.title);
  const std::size_t last = curve.by_load.size() - 1;
  for (std::size_t load = std::min(kFirstLoad, last); load <= last; ++load) {
    if (load != last && (load % kLoadStep != 0 || load > kLastLoad)) continue;
    add_row(table, fmt::format("{}%", load), kLoadMeasures, [&](const LoadMeasure& measure) {
      return fmt::format("{:.2f}", curve.by_load[load].*measure.value);
    });
  }
  return table;
}

}  // namespace berth
