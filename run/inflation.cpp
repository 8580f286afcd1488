#include "run/inflation.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/error.hpp"
#include "experiments/wording.hpp"
#include "io/files/input.hpp"
#include "run/published.hpp"
#include "workloads/transforms/inflate.hpp"

namespace berth {
namespace {

struct LoadMeasure {
  std::string_view key;
  std::string_view title;
  double LoadPoint::* value;
};

constexpr std::array kMeasures{
    LoadMeasure{"alloc", "allocated, % of GPUs", &LoadPoint::allocated},
    LoadMeasure{"frag", "fragmented, % of GPUs", &LoadPoint::fragmented},
    LoadMeasure{"frag_ratio", "fragmented, % of idle GPUs", &LoadPoint::fragmentation_ratio}};

// The loads that the paper tabulates.
constexpr std::size_t kFirstLoad = 80;
constexpr std::size_t kLastLoad = 130;
constexpr std::size_t kLoadStep = 10;

Draws draws_for(const InflateSpec& spec, std::uint64_t seed) {
  if (!spec.stream) return Draws(seed);
  if (*spec.stream != kPublishedStream) return {Input(*spec.stream).members().front(), seed};
  return {published_table("atc23_streams.csv", "the stream atc23"), seed};
}

report::Series series_of(const InflationCurve& curve, std::string name, std::size_t colour,
                         const auto& value_at) {
  report::Series series{.name = std::move(name), .colour = colour};
  for (std::size_t load = 0; load < curve.by_load.size(); ++load)
    series.points.push_back(
        {static_cast<double>(load), std::invoke(value_at, curve.by_load[load])});
  return series;
}

}  // namespace

void inflate_trace(Run& run, const InflateSpec& spec) {
  Problems problems;
  try {
    Draws draws = draws_for(spec, run.scenario.workload.seed);
    run.source = run.trace;
    run.trace = std::make_shared<const Trace>(inflate(*run.source, run.fleet, spec.load, draws));
    if (spec.stream) run.shuffled_nodes = draw_tie_order(run.fleet, draws);
  } catch (const InputError& error) {
    problems.add(spec.origin, "workload.inflate", error.what());
  }
  problems.throw_if_any();
}

void add_inflation(const Summary::Key& root, const InflationCurve& curve) {
  const std::size_t last = std::max(kLastLoad, curve.by_load.size() - 1);
  for (const LoadMeasure& measure : kMeasures) {
    for (std::size_t load = kFirstLoad; load <= last; load += kLoadStep) {
      root[fmt::format("{}_{}", measure.key, load)].set(
          load < curve.by_load.size() ? std::optional(curve.by_load[load].*measure.value)
                                      : std::nullopt);
    }
  }
  root["first_failure"].set(curve.first_failure);
}

void write_inflation(const Run& run, report::CsvWriter& csv) {
  if (!run.inflation) return;
  csv.cell("load");
  for (const LoadMeasure& measure : kMeasures) csv.cell(measure.key);
  csv.end_row();
  for (std::int64_t load = 0; const LoadPoint& point : run.inflation->by_load) {
    csv.cell(load++);
    for (const LoadMeasure& measure : kMeasures) csv.cell(point.*measure.value);
    csv.end_row();
  }
}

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
  for (const LoadMeasure& measure : kMeasures) table.columns.emplace_back(measure.title);
  const std::size_t last = curve.by_load.size() - 1;
  for (std::size_t load = std::min(kFirstLoad, last); load <= last; ++load) {
    if (load != last && (load % kLoadStep != 0 || load > kLastLoad)) continue;
    auto& row = table.rows.emplace_back(std::vector{fmt::format("{}%", load)});
    for (const LoadMeasure& measure : kMeasures)
      row.push_back(fmt::format("{:.2f}", curve.by_load[load].*measure.value));
  }
  return table;
}

}  // namespace berth
