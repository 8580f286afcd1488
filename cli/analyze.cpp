#include "cli/console.hpp"
#include "cli/trace_operand.hpp"
#include "experiments/studies/analysis.hpp"
#include "report/experiments/studies.hpp"
#include "run/inputs.hpp"

namespace berth::cli {
namespace {

void analyze(const Options& options) {
  TraceOperand operand(options, "analyze");
  const Trace trace = load_trace(operand.workload);
  for (const std::string& warning : trace.warnings) print_warning(options, warning);
  const TraceAnalysis analysis{describe_source(operand.workload, trace), trace, profile_of(trace)};
  operand.deliver(terminal_summary(analysis), summarize(analysis).to_json(),
                  [&] { return analysis_report(analysis); });
}

}  // namespace

Command analyze_command() {
  return {"analyze",
          "Describe a trace as it was recorded, with no simulation",
          kTraceOperand,
          {Flag::out, Flag::set, Flag::format, Flag::json, Flag::no_report, Flag::jobs},
          "  berth analyze dlrm-v2025\n"
          "  berth analyze sacct.log --json",
          analyze};
}

}  // namespace berth::cli
