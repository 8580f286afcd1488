#include <utility>

#include "cli/console.hpp"
#include "report/folders.hpp"
#include "report/run/run_text.hpp"
#include "run/backend.hpp"
#include "run/inputs.hpp"
#include "run/results/run_summary.hpp"
#include "run/simulator.hpp"

namespace berth::cli {
namespace {

void run(const Options& options) {
  const Backend backend = backend_named(options.backend);
  Scenario scenario = load_scenario(options.operand, options.overrides);
  if (scenario.has_sweep)
    print_warning(options,
                  "`sweep:` is left aside and the base scenario is run; `berth sweep` runs every "
                  "combination");
  const std::filesystem::path out = options.out_or(scenario.name);
  ResultFolder folder(out);
  for (const std::filesystem::path& input : scenario.inputs()) folder.spare(input);
  ProgressLine progress(options);
  progress.show("Reading the trace");
  auto trace = std::make_shared<const Trace>(load_trace(scenario.workload));
  const auto warn = [&](const std::string& line) {
    progress.show("");
    print_warning(options, line);
    progress.show("Simulating");
  };
  progress.show("Simulating");
  const Run done = Simulator(std::move(scenario), std::move(trace), {backend, warn}).finish();
  progress.show("Writing the results");
  write_run(done, folder, {.with_report = !options.no_report, .in_parallel = options.jobs != 1});
  progress.show("");
  print_result(options, terminal_summary(done) + results_line(options, out),
               summarize(done).to_json());
}

}  // namespace

Command run_command() {
  return {
      "run",
      "Run one simulation",
      {"SCENARIO", "A YAML file or a bundled scenario; without one, the synthetic demo", "demo"},
      simulation_flags(),
      "  berth run\n"
      "  berth run dlrm --set workload.trace=disaggregated_DLRM_trace.csv\n"
      "  berth run my-fleet.yaml --set cluster.pools.cn.count=2100 --out runs/smaller",
      run};
}

}  // namespace berth::cli
