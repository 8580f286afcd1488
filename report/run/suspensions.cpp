// The jobs that a scheduler suspended.
#include <fmt/core.h>

#include "report/axes.hpp"
#include "report/run/topics.hpp"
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

std::string topic_lines(const Run& /*run*/, const Suspensions& suspended) {
  return labelled_line("Suspended", describe_suspensions(suspended));
}

report::Section topic_section(const Run& run, const Suspensions& suspended) {
  const TimeAxis time(run.result.end);
  report::LineChart chart = time.chart({"Suspensions so far"});
  chart.series.push_back({"", time.points(suspended.so_far)});
  report::Section section{"Suspensions"};
  section.items.emplace_back(report::Figure{
      "suspensions", "Suspensions",
      "Suspended: " + describe_suspensions(suspended) +
          ". A suspended job keeps its work, and its time in the queue counts as waiting.",
      std::move(chart), "No job was suspended"});
  return section;
}

}  // namespace berth
