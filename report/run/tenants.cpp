// Those who share the fleet: each of several workloads, and each holder of a quota.
#include <algorithm>

#include <fmt/core.h>

#include "report/axes.hpp"
#include "report/run/run_report.hpp"
#include "report/wording.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

report::Table workload_waits(const Run& run, const std::vector<JobFigures>& workloads) {
  report::Table table{.title = "Waits by workload",
                      .columns = joined({{"workload", "priority"}, wait_columns()})};
  for (std::size_t at = 0; const JobFigures& jobs : workloads) {
    const std::optional<std::int32_t> priority = run.scenario.workload.parts[at++].priority;
    table.rows.push_back(
        joined({{jobs.role, priority ? format_count(*priority) : "own"}, wait_cells(jobs)}));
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

std::string topic_lines(const Run& run, const std::vector<JobFigures>& workloads) {
  return '\n' + to_text(workload_waits(run, workloads)) + '\n';
}

report::Section topic_section(const Run& run, const std::vector<JobFigures>& workloads) {
  return {"Workloads",
          "They share the fleet and one queue, each from its own time 0.",
          {gpus_held(run), workload_waits(run, workloads)}};
}

std::string topic_lines(const Run& /*run*/, const std::vector<QuotaUse>& uses) {
  const auto reached =
      std::ranges::count_if(uses, [](const QuotaUse& use) { return use.peak_gpus >= use.quota; });
  return labelled_line("Quotas", "{} of {} reached; {} GPU-hours borrowed", format_count(reached),
                       format_count(std::ssize(uses)), format_number(total_borrowed(uses)));
}

report::Section topic_section(const Run& /*run*/, const std::vector<QuotaUse>& uses) {
  constexpr std::size_t kMaxRows = 20;
  std::vector<QuotaUse> all = uses;
  std::ranges::stable_sort(all, std::greater(), &QuotaUse::gpu_hours);
  report::Table table{.title = "By holder",
                      .columns = {"Holder", "Quota (GPUs)", "Peak", "GPU-hours",
                                  "Of which borrowed", "Never started", "Mean wait"}};
  for (const QuotaUse& use : at_most(kMaxRows, all)) {
    table.rows.push_back({use.holder, format_number(use.quota), format_number(use.peak_gpus),
                          format_number(use.gpu_hours), format_number(use.borrowed_gpu_hours),
                          format_count(use.never_started), stats_cell(use.wait, &TimeStats::mean)});
  }
  if (all.size() > kMaxRows)
    table.caption = fmt::format("The largest of {}; summary.json has all.", all.size());
  return {"Quotas", "", {table}};
}

}  // namespace berth
