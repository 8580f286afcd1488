// Idle cores that no request could use.
#include <fmt/core.h>

#include "experiments/charts.hpp"
#include "experiments/wording.hpp"
#include "report/charts/format.hpp"
#include "run/run_text.hpp"
#include "run/topics/topics.hpp"

namespace berth {
namespace {

const StrandedCpu& cpu_of(const Run& run) {
  static const StrandedCpu none;
  return run.topics.stranded_cpu ? *run.topics.stranded_cpu : none;
}

void add_stranded_cpu_summary(const Run& run, Summary& summary) {
  const StrandedCpu& cpu = cpu_of(run);
  const Summary::Key root = summary["stranded_cpu"];
  root["mean"].set(cpu.mean);
  root["peak"].set(cpu.peak);
  for (const Reason cause : kStrandingCauses)
    root["by_cause"][name_of(cause)].set(cpu.mean_by_cause[cause]);
}

std::string describe(const StrandedCpu& cpu) {
  if (cpu.mean == 0) return "no cores";
  return fmt::format("{} cores on average, {} at most, for {}", report::format_number(cpu.mean),
                     report::format_number(cpu.peak),
                     shares_by_reason(cpu.mean_by_cause, cpu.mean));
}

report::Section stranded_cpu_section(const Run& run) {
  const StrandedCpu& cpu = cpu_of(run);
  const TimeAxis time(run.result.end);
  report::LineChart chart = time.chart({"Stranded", "cores"});
  if (cpu.peak > 0) {
    chart.series.push_back({"", time.points(cpu.curve)});
    for (report::Point& point : chart.series.back().points) point.y /= kCore;
  }
  return {"Stranded CPU",
          "The idle cores of nodes that no request shape of the workload fits.",
          {report::Figure{"stranded_cpu", "Stranded cores", describe(cpu) + '.', std::move(chart),
                          "No core was stranded"}}};
}

}  // namespace

Topic stranded_cpu_topic() {
  return {[](const Run& run) { return run.topics.stranded_cpu.has_value(); },
          add_stranded_cpu_summary,
          [](const Run& run) { return labelled_line("Stranded", describe(cpu_of(run))); },
          stranded_cpu_section};
}

}  // namespace berth
