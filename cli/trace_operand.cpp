#include "cli/trace_operand.hpp"

#include "cli/console.hpp"

namespace berth::cli {

WorkloadSpec workload_to_study(const Options& options) {
  const std::filesystem::path operand = options.operand;
  const bool is_scenario = operand.extension() == ".yaml" || operand.extension() == ".yml";
  WorkloadSpec workload = is_scenario
                              ? load_workload_of(options.operand, options.overrides)
                              : load_workload("workload.trace", options.operand, options.overrides);
  workload.trace.purpose = Purpose::analysis;
  return workload;
}

std::string operand_stem(const Options& options) {
  const std::filesystem::path operand = options.operand;
  return (operand.has_filename() ? operand : operand.parent_path()).stem();
}

TraceOperand::TraceOperand(const Options& options, const std::string& command)
    : workload(workload_to_study(options)),
      options_(&options),
      out_(options.out_or(command + '-' + operand_stem(options))) {
  if (options.out || !(options.json || options.no_report)) {
    folder_.emplace(out_);
    for (const std::filesystem::path& file : workload.files()) folder_->spare(file);
  }
}

void TraceOperand::deliver(std::string text, const std::string& json,
                           const std::function<report::Page()>& make_report) {
  if (folder_) {
    folder_->file("summary.json").append(json);
    if (!options_->no_report) add_report(*folder_, make_report());
    folder_->commit();
    text += results_line(*options_, out_);
  }
  print_result(*options_, text, json);
}

}  // namespace berth::cli
