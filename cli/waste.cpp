#include "experiments/studies/waste.hpp"

#include "cli/console.hpp"
#include "cli/trace_operand.hpp"
#include "report/experiments/studies.hpp"
#include "sim/model/fleet.hpp"

namespace berth::cli {
namespace {

WasteOptions waste_options(const Options& options) {
  constexpr double kHighestPrice = 1e9;
  constexpr std::int64_t kMaxListed = 10'000;
  WasteOptions chosen{.price = options.own.number("--price", 0, kHighestPrice),
                      .gpus = options.own.whole_number("--gpus", 1, kMaxNodes * kMaxDevicesPerNode),
                      .in_parallel = options.jobs != 1};
  if (const auto top = options.own.whole_number("--top", 0, kMaxListed)) chosen.top = *top;
  return chosen;
}

void waste(const Options& options) {
  const WasteOptions chosen = waste_options(options);
  TraceOperand operand(options, "waste");
  ProgressLine progress(options);
  progress.show("Reading the trace");
  const WasteStudy study = study_waste(operand.workload, chosen);
  progress.show("");
  for (const std::string& warning : study.source.warnings) print_warning(options, warning);
  operand.deliver(terminal_summary(study), summarize(study).to_json(),
                  [&] { return waste_report(study); });
}

}  // namespace

Command waste_command() {
  return {.name = "waste",
          .summary = "Find the GPU compute and memory that jobs held but did not use",
          .operand = kTraceOperand,
          .flags = {Flag::out, Flag::set, Flag::format, Flag::json, Flag::no_report, Flag::jobs},
          .examples =
              "  berth synth pai --scale 0.05 --out pai && berth waste pai\n"
              "  berth waste jobs.csv --price 2.5 --json",
          .run = waste,
          .own_flags = {{"--price", "X", "The price of a GPU-hour; 3 is assumed without it"},
                        {"--gpus", "N", "The fleet whose year is priced; the trace's, or 100"},
                        {"--top", "N", "How many users and groups to list; 10 without it"}}};
}

}  // namespace berth::cli
