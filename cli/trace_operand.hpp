// What the commands that study a trace share: their operand, and where their results go.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "report/folders.hpp"
#include "scenario/scenario.hpp"

namespace berth::cli {

inline constexpr Operand kTraceOperand{
    "TRACE", "A file, a folder, an archive, a dataset, or a scenario whose workload to take"};

// Throws InputError. Reads no trace.
WorkloadSpec workload_to_study(const Options& options);

// What the results are named after.
std::string operand_stem(const Options& options);

class TraceOperand {
 public:
  // Throws InputError if the workload or the result folder will not do. Reads no trace.
  TraceOperand(const Options& options, const std::string& command);

  // Prints the result, and writes the folder unless --json or --no-report stands without --out.
  void deliver(std::string text, const std::string& json,
               const std::function<report::Page()>& make_report);

  WorkloadSpec workload;

 private:
  const Options* options_;
  std::filesystem::path out_;
  std::optional<ResultFolder> folder_;
};

}  // namespace berth::cli
