// Nodes that were closed, and the work that was evicted.

#include <fmt/core.h>

#include "report/axes.hpp"
#include "report/run/topics.hpp"
#include "report/wording.hpp"

namespace berth {

std::string topic_lines(const Run& /*run*/, const Disruptions& disruptions) {
  const StopFigures& evicted = disruptions.evicted;
  if (evicted.jobs == 0) return labelled_line("Evicted", "none");
  return labelled_line(
             "Evicted",
             fmt::format("{}: {} times by failures and {} by preemption; {} never restarted",
                         counted(evicted.jobs, "job"), format_count(evicted.by_failure),
                         format_count(evicted.total - evicted.by_failure),
                         format_count(evicted.never_restarted))) +
         labelled_line("", fmt::format("{} GPU-hours of work lost, and {} spent in the queue again",
                                       format_number(evicted.lost_gpu_hours),
                                       format_number(evicted.queued_gpu_hours)));
}

report::Section topic_section(const Run& run, const Disruptions& disruptions) {
  const StopFigures& evicted = disruptions.evicted;
  const TimeAxis time(run.result.end);
  report::Section section{"Evictions"};
  if (!run.node_changes.empty()) {
    report::LineChart chart = time.chart({"Closed", "nodes"});
    chart.series.push_back({"", time.points(disruptions.closed.count)});
    section.items.emplace_back(report::Figure{"closed_nodes", "Closed nodes",
                                              "Absent, drained or out.", std::move(chart)});
  }
  report::LineChart chart = time.chart({"Evictions so far"});
  chart.series.push_back({"", time.points(evicted.so_far)});
  section.items.emplace_back(report::Figure{
      "evictions", "Evictions", "An evicted job gives up all its instances, and queues again.",
      std::move(chart), "No job was evicted"});
  section.items.emplace_back(report::Table{
      .title = "What evictions cost",
      .columns = {"Figure", "Value"},
      .rows = {{"Evictions by failures", format_count(evicted.by_failure)},
               {"Evictions by preemption", format_count(evicted.total - evicted.by_failure)},
               {"Jobs that never started again", format_count(evicted.never_restarted)},
               {"GPU-hours of work lost", format_number(evicted.lost_gpu_hours)},
               {"GPU-hours in the queue again", format_number(evicted.queued_gpu_hours)},
               {"Mean wait to start again", stats_cell(evicted.wait, &TimeStats::mean)},
               {"Longest wait to start again", stats_cell(evicted.wait, &TimeStats::max)}}});
  return section;
}

}  // namespace berth
