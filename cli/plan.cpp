#include "experiments/plan/plan.hpp"

#include <utility>

#include "cli/console.hpp"
#include "cli/memory.hpp"
#include "report/experiments/plan.hpp"
#include "report/folders.hpp"
#include "run/backend.hpp"

namespace berth::cli {
namespace {

void find_plan(const Options& options) {
  const Backend backend = backend_named(options.backend);
  plan::Spec spec = plan::load_spec(options.operand, options.overrides);
  if (spec.scenario.has_sweep)
    print_warning(options, "`sweep:` is left aside and the base scenario is planned for");
  const std::filesystem::path out = options.out_or("plan-" + spec.scenario.name);
  ResultFolder folder(out);
  for (const std::filesystem::path& input : spec.scenario.inputs()) folder.spare(input);

  keep_freed_memory();
  ProgressLine progress(options);
  const plan::Plan found = plan::make_plan(
      std::move(spec), {.backend = backend,
                        .threads = options.jobs,
                        .with_studies = !options.no_report,
                        .show = [&](std::string_view text) { progress.show(text); }});
  progress.show("");
  for (const std::string& warning : found.warnings) print_warning(options, warning);

  write_plan(found, folder, !options.no_report);
  print_result(options, plan::plan_text(found) + results_line(options, out),
               summarize(found).to_json());
}

}  // namespace

Command plan_command() {
  return {
      "plan",
      "Find the cheapest fleet that meets the targets under `plan:`",
      {"SCENARIO", "A YAML file or a bundled scenario"},
      simulation_flags(),
      "  berth plan demo-plan\n"
      "  berth plan dlrm --set plan.targets.wait.max=0s\n"
      "  berth plan my-fleet.yaml --set plan.targets.wait.p99=10min --set 'plan.seeds=[1, 2, 3]'",
      find_plan};
}

}  // namespace berth::cli
