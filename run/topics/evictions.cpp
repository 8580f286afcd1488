// Nodes that were closed, and the work that was evicted.
#include "analysis/evictions.hpp"

#include <fmt/core.h>

#include "experiments/charts.hpp"
#include "experiments/wording.hpp"
#include "run/topics/topics.hpp"

namespace berth {
namespace {

EvictionFigures figures(const Run& run) { return eviction_figures(run.workload(), run.result); }

void add_evictions_summary(const Run& run, Summary& summary) {
  const EvictionFigures evicted = figures(run);
  const Summary::Key root = summary["evictions"];
  root["total"].set(evicted.by_failure + evicted.by_preemption);
  root["by_failure"].set(evicted.by_failure);
  root["by_preemption"].set(evicted.by_preemption);
  root["jobs"].set(evicted.jobs);
  root["never_restarted"].set(evicted.never_restarted);
  root["lost_gpu_hours"].set(evicted.lost_gpu_hours);
  root["queued_gpu_hours"].set(evicted.queued_gpu_hours);
  root["wait"].set(evicted.wait);
  const ClosedNodes closed = closed_nodes(run.node_changes, run.fleet.nodes.size(), run.result.end);
  summary["closed_nodes"]["outages"].set(closed.outages);
  summary["closed_nodes"]["peak"].set(peak_of(closed.count));
  summary["closed_nodes"]["node_hours"].set(closed.node_hours);
}

std::string evictions_lines(const Run& run) {
  const EvictionFigures evicted = figures(run);
  if (evicted.jobs == 0) return labelled_line("Evicted", "none");
  return labelled_line(
             "Evicted",
             fmt::format("{}: {} times by failures and {} by preemption; {} never restarted",
                         counted(evicted.jobs, "job"), format_count(evicted.by_failure),
                         format_count(evicted.by_preemption),
                         format_count(evicted.never_restarted))) +
         labelled_line("", fmt::format("{} GPU-hours of work lost, and {} spent in the queue again",
                                       format_number(evicted.lost_gpu_hours),
                                       format_number(evicted.queued_gpu_hours)));
}

report::Section evictions_section(const Run& run) {
  const EvictionFigures evicted = figures(run);
  const TimeAxis time(run.result.end);
  report::Section section{"Evictions"};
  if (!run.node_changes.empty()) {
    report::LineChart chart = time.chart({"Closed", "nodes"});
    chart.series.push_back(
        {"", time.points(
                 closed_nodes(run.node_changes, run.fleet.nodes.size(), run.result.end).count)});
    section.items.emplace_back(report::Figure{"closed_nodes", "Closed nodes",
                                              "Absent, drained or out.", std::move(chart)});
  }
  report::LineChart chart = time.chart({"Evictions so far"});
  chart.series.push_back({"", time.points(evicted.so_far)});
  section.items.emplace_back(report::Figure{
      "evictions", "Evictions", "An evicted job gives up all its instances, and queues again.",
      std::move(chart), "No job was evicted"});
  const auto span = [&](double seconds) {
    return evicted.wait.count > 0 ? report::format_span(seconds) : "n/a";
  };
  section.items.emplace_back(report::Table{
      .title = "What evictions cost",
      .columns = {"Figure", "Value"},
      .rows = {{"Evictions by failures", format_count(evicted.by_failure)},
               {"Evictions by preemption", format_count(evicted.by_preemption)},
               {"Jobs that never started again", format_count(evicted.never_restarted)},
               {"GPU-hours of work lost", format_number(evicted.lost_gpu_hours)},
               {"GPU-hours in the queue again", format_number(evicted.queued_gpu_hours)},
               {"Mean wait to start again", span(evicted.wait.mean)},
               {"Longest wait to start again", span(evicted.wait.max)}}});
  return section;
}

}  // namespace

Topic evictions_topic() {
  // By the keys, so that a seed on which nothing fails has the same figures.
  const auto is_in = [](const Run& run) {
    return run.scenario.settings["cluster"]["failures"] || !run.node_changes.empty() ||
           run.scenario.scheduler.rules.may_preempt();
  };
  return {is_in, add_evictions_summary, evictions_lines, evictions_section};
}

}  // namespace berth
