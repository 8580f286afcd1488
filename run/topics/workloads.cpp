// Each of several workloads that share the fleet.
#include <fmt/core.h>

#include "experiments/charts.hpp"
#include "experiments/wording.hpp"
#include "run/run_summary.hpp"
#include "run/topics/topics.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

void add_workloads_summary(const Run& run, Summary& summary) {
  for (std::size_t at = 0; const TracePart& part : run.trace->parts) {
    const Summary::Key root = summary["workloads"][part.name];
    const std::optional<std::int32_t> priority = run.scenario.workload.parts[at].priority;
    root["priority"].set(std::optional<std::int64_t>(priority));
    root["format"].set(part.format);
    root["synthetic"].set(part.synthetic);
    root["audit"].set(part.audit);
    add_group_figures(root, run.topics.workloads[at++]);
  }
}

report::Table waits(const Run& run) {
  report::Table table{
      .title = "Waits by workload",
      .columns = joined({{"workload", "priority", "jobs", "never started", "GPU-hours"},
                         stats_columns(),
                         {"peak running"}})};
  table.columns[5] = "wait: mean";
  for (std::size_t at = 0; const JobFigures& jobs : run.topics.workloads) {
    const std::optional<std::int32_t> priority = run.scenario.workload.parts[at++].priority;
    table.rows.push_back(
        joined({{jobs.role, priority ? format_count(*priority) : "own", format_count(jobs.total),
                 format_count(jobs.never_started), report::format_number(jobs.gpu_hours)},
                stats_cells(jobs.wait),
                {format_count(jobs.peak_running)}}));
  }
  return table;
}

report::Figure gpus_held(const Run& run) {
  const TimeAxis time(run.result.end);
  report::LineChart chart = time.chart({"Requested by running jobs", "GPUs"});
  const Workload& workload = run.placed_workload();
  for (const TracePart& part : run.trace->parts) {
    report::Series& series =
        chart.series.emplace_back(report::Series{part.name, {{0, 0}}, chart.series.size()});
    Amount held = 0;
    for (const Holding& holding : holdings_of(workload, run.result, jobs_of(part))) {
      held += workload.shapes()[holding.shape].request.gpu * holding.instances;
      if (series.points.back().x != time(holding.time))
        series.points.push_back({time(holding.time), 0});
      series.points.back().y = in_usual_unit(Resource::gpu, held);
    }
    series.points.push_back({time(run.result.end), series.points.back().y});
  }
  return {"workload_gpus", "GPUs by workload", "", std::move(chart)};
}

}  // namespace

Topic workloads_topic() {
  return {[](const Run& run) { return !run.trace->parts.empty(); }, add_workloads_summary,
          [](const Run& run) { return '\n' + to_text(waits(run)) + '\n'; },
          [](const Run& run) {
            return report::Section{"Workloads",
                                   "They share the fleet and one queue, each from its own time 0.",
                                   {gpus_held(run), waits(run)}};
          }};
}

}  // namespace berth
