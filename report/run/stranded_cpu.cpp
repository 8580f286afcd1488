// Idle cores that no request could use.
#include <fmt/core.h>

#include "report/axes.hpp"
#include "report/run/run_report.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

std::string describe(const StrandedCpu& cpu) {
  if (cpu.mean == 0) return "no cores";
  return fmt::format("{} cores on average, {} at most, for {}", format_number(cpu.mean),
                     format_number(cpu.peak), shares_by_reason(cpu.mean_by_cause, cpu.mean));
}

}  // namespace

std::string topic_lines(const Run& /*run*/, const StrandedCpu& cpu) {
  return labelled_line("Stranded", describe(cpu));
}

report::Section topic_section(const Run& run, const StrandedCpu& cpu) {
  const TimeAxis time(run.result.end);
  const report::Axis cores{"Stranded", "cores"};
  report::LineChart chart = cpu.peak > 0 ? time.chart(cores, cpu.curve, kCore) : time.chart(cores);
  return {"Stranded CPU",
          "The idle cores of nodes that no request shape of the workload fits.",
          {report::Figure{"stranded_cpu", "Stranded cores", describe(cpu) + '.', std::move(chart),
                          "No core was stranded"}}};
}

}  // namespace berth
