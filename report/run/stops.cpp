// Work that was stopped: evicted by a failure or a preemption, or suspended by the scheduler.
#include <fmt/core.h>

#include "report/axes.hpp"
#include "report/run/run_report.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

std::string describe_suspensions(const Suspensions& suspended) {
  if (suspended.total == 0) return "none";
  return fmt::format("{}, {} in all{}", counted(suspended.jobs, "job"),
                     counted(suspended.total, "time"),
                     suspended.wait.count > 0
                         ? "; resumed after " + format_span(suspended.wait.mean) + " on average"
                         : "");
}

}  // namespace

std::string topic_lines(const Run& /*run*/, const Disruptions& disruptions) {
  const StopFigures& evicted = disruptions.evicted;
  if (evicted.jobs == 0) return labelled_line("Evicted", "none");
  return labelled_line("Evicted",
                       "{}: {} times by failures and {} by preemption; {} never restarted",
                       counted(evicted.jobs, "job"), format_count(evicted.by_failure),
                       format_count(evicted.total - evicted.by_failure),
                       format_count(evicted.never_restarted)) +
         labelled_line("", "{} GPU-hours of work lost, and {} spent in the queue again",
                       format_number(evicted.lost_gpu_hours),
                       format_number(evicted.queued_gpu_hours));
}

report::Section topic_section(const Run& run, const Disruptions& disruptions) {
  const StopFigures& evicted = disruptions.evicted;
  const TimeAxis time(run.result.end);
  report::Section section{"Evictions"};
  if (!run.result.node_changes.empty()) {
    section.items.emplace_back(
        report::Figure{"closed_nodes", "Closed nodes", "Absent, drained or out.",
                       time.chart({"Closed", "nodes"}, disruptions.closed.count)});
  }
  section.items.emplace_back(report::Figure{
      "evictions", "Evictions", "An evicted job gives up all its instances, and queues again.",
      time.chart({"Evictions so far"}, evicted.so_far), "No job was evicted"});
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

std::string topic_lines(const Run& /*run*/, const Suspensions& suspended) {
  return labelled_line("Suspended", describe_suspensions(suspended));
}

report::Section topic_section(const Run& run, const Suspensions& suspended) {
  const report::Figure figure{
      "suspensions", "Suspensions",
      "Suspended: " + describe_suspensions(suspended) +
          ". A suspended job keeps its work, and its time in the queue counts as waiting.",
      TimeAxis(run.result.end).chart({"Suspensions so far"}, suspended.so_far),
      "No job was suspended"};
  return {"Suspensions", "", {figure}};
}

}  // namespace berth
