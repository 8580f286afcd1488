#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "experiments/synthetic_files.hpp"
#include "run/summary.hpp"
#include "scenario/scenario.hpp"

namespace berth::cli {
namespace {

void synth(const Options& options) {
  const WorkloadSpec workload =
      load_workload("workload.synthetic.like", options.operand, options.overrides);
  if (!workload.synthetic) throw InputError("--set workload.trace: berth synth reads no trace");
  if (!is_identity(workload.transforms) || workload.rewrites.any())
    throw InputError(
        "--set: berth synth writes the whole trace; a window, filter, sample, load or cure applies "
        "when "
        "it is run");
  const SynthSpec& spec = *workload.synthetic;
  const std::filesystem::path trace =
      write_synthetic_files(spec, options.out_or("synthetic-" + spec.kind));

  Summary summary;
  summary["synthetic"].set(true);
  summary["kind"].set(spec.kind);
  summary["scale"].set(spec.scale);
  summary["seed"].set(static_cast<std::int64_t>(spec.seed));
  summary["trace"].set(trace.string());
  print_result(options,
               fmt::format("Wrote a synthetic {} trace (scale {}, seed {}) to {}\n", spec.kind,
                           spec.scale, spec.seed, printable(trace.string())),
               summary.to_json());
}

}  // namespace

Command synth_command() {
  return {"synth",
          "Write a seeded synthetic trace in the real trace's format",
          {"KIND", "The trace to resemble; `berth list` shows them"},
          {Flag::out, Flag::scale, Flag::seed, Flag::set, Flag::json},
          "  berth synth dlrm --scale 10 --seed 7 --out big\n"
          "  berth synth dlrm --out month.csv",
          synth};
}

}  // namespace berth::cli
