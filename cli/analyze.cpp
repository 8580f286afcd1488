#include <optional>

#include "cli/console.hpp"
#include "experiments/analyze/analysis.hpp"
#include "experiments/inputs.hpp"
#include "experiments/result_folder.hpp"
#include "experiments/wording.hpp"

namespace berth::cli {
namespace {

void analyze(const Options& options) {
  const std::filesystem::path operand = options.operand;
  const bool is_scenario = operand.extension() == ".yaml" || operand.extension() == ".yml";
  WorkloadSpec spec = is_scenario
                          ? load_workload_of(options.operand, options.overrides)
                          : load_workload("workload.trace", options.operand, options.overrides);
  spec.trace.purpose = Purpose::analysis;

  const std::filesystem::path out = options.out_or(
      "analyze-" + (operand.has_filename() ? operand : operand.parent_path()).stem().string());
  std::optional<ResultFolder> folder;
  if (options.out || !(options.json || options.no_report)) {
    folder.emplace(out);
    for (const std::filesystem::path& file : spec.files()) folder->spare(file);
  }

  const Trace trace = load_trace(spec);
  for (const std::string& warning : trace.warnings) print_warning(options, warning);
  const TraceAnalysis analysis{describe_source(spec, trace), trace, profile_of(trace)};
  const std::string json = summarize(analysis).to_json();
  std::string text = terminal_summary(analysis);
  if (folder) {
    folder->file("summary.json").append(json);
    if (!options.no_report) folder->add_report(analysis_report(analysis));
    folder->commit();
    text += results_line(options, out);
  }
  print_result(options, text, json);
}

}  // namespace

Command analyze_command() {
  return {
      "analyze",
      "Describe a trace as it was recorded, with no simulation",
      {"TRACE", "A file, a folder, an archive, a dataset, or a scenario whose workload to take"},
      {Flag::out, Flag::set, Flag::format, Flag::json, Flag::no_report, Flag::jobs},
      "  berth analyze dlrm-v2025\n"
      "  berth analyze sacct.log --json",
      analyze};
}

}  // namespace berth::cli
