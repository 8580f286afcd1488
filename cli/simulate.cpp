// The commands that simulate a scenario: run, sweep, plan and explain.
#include <chrono>
#include <cmath>
#include <csignal>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/format.hpp"
#include "cli/console.hpp"
#include "experiments/plan/plan.hpp"
#include "experiments/sweep/sweep.hpp"
#include "report/experiments/plan.hpp"
#include "report/experiments/sweep.hpp"
#include "report/folders.hpp"
#include "report/run/run_report.hpp"
#include "run/explain.hpp"
#include "run/inputs.hpp"
#include "run/results/run_summary.hpp"
#include "run/simulator.hpp"
#include "scenario/scenario.hpp"

namespace berth::cli {
namespace {

// Those of every command that writes what it simulates, and then `more`.
std::vector<Flag> simulation_flags(std::vector<Flag> more = {}) {
  more.insert(more.begin(), {Flag::out, Flag::set, Flag::seed, Flag::format, Flag::json,
                             Flag::no_report, Flag::jobs, Flag::backend});
  return more;
}

void run(const Options& options) {
  const Backend backend = backend_named(options.backend);
  Scenario scenario = load_scenario(options.operand, options.overrides);
  if (scenario.has_sweep)
    print_warning(options,
                  "`sweep:` is left aside and the base scenario is run; `berth sweep` runs every "
                  "combination");
  const std::filesystem::path out = options.out_or(scenario.name);
  ResultFolder folder(out, ResultKind::run);
  for (const std::filesystem::path& input : scenario.inputs()) folder.spare(input);
  ProgressLine progress(options);
  progress.show("Reading the inputs");
  const auto warn = [&](const std::string& line) {
    progress.show("");
    print_warning(options, line);
    progress.show("Simulating");
  };
  Simulator simulator(std::move(scenario), nullptr, {backend, warn});
  progress.show("Simulating");
  const Run done = std::move(simulator).finish();
  progress.show("Writing the results");
  write_run(done, folder, {.with_report = !options.no_report, .in_parallel = options.jobs != 1});
  progress.show("");
  print_result(options, terminal_summary(done) + results_line(options, out),
               summarize(done).to_json());
}

void explain(const Options& options) {
  ProgressLine progress(options);
  progress.show("Replaying the run");
  const ExplainedJob explained =
      explain_job(options.operand, options.second_operand, backend_named(options.backend),
                  [&](const std::string& line) {
                    progress.show("");
                    print_warning(options, line);
                  });
  progress.show("");
  print_result(options, explanation_text(explained), explanation_summary(explained).to_json());
}

// Each run asks for much the same memory as the last. Handing it back in between would cost page
// faults, and make the threads wait for each other in the kernel.
void keep_freed_memory() {
#ifdef M_MMAP_THRESHOLD
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

void find_plan(const Options& options) {
  const Backend backend = backend_named(options.backend);
  plan::Spec spec = plan::load_spec(options.operand, options.overrides);
  if (spec.scenario.has_sweep)
    print_warning(options, "`sweep:` is left aside and the base scenario is planned for");
  const std::filesystem::path out = options.out_or("plan-" + spec.scenario.name);
  ResultFolder folder(out, ResultKind::plan);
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

// Each run is on disk as soon as it ends, so there is nothing to save.
void explain_interruption(int signal) {
  constexpr std::string_view kText =
      "\ninterrupted: finished runs are kept, and the same command resumes\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kText.data(), kText.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_signals(const Options& options) {
  // A shell has its background jobs ignore Ctrl-C.
  if (!options.quiet && std::signal(SIGINT, explain_interruption) == SIG_IGN)
    std::signal(SIGINT, SIG_IGN);
  // A limit on file size is then a write error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

class ProgressText {
 public:
  // Nothing if the last text is still fresh.
  std::optional<std::string> operator()(const sweep::Progress& progress) {
    const Clock::time_point now = Clock::now();
    if (progress.done == 0) start_ = now;
    if (progress.done > 1 && now - shown_ < std::chrono::milliseconds(100)) return std::nullopt;
    shown_ = now;
    const auto count = [](std::size_t runs) {
      return format_count(static_cast<std::int64_t>(runs));
    };
    const std::size_t ended = progress.reused + progress.done;
    std::string text = fmt::format("{} of {} runs", count(ended), count(progress.total));
    if (progress.failed > 0) text += fmt::format(", {} failed", count(progress.failed));
    if (progress.done == 0) return text;
    const double each =
        std::chrono::duration<double>(now - start_).count() / static_cast<double>(progress.done);
    return fmt::format("{}, about {} left", text,
                       format_span(std::ceil(each * static_cast<double>(progress.total - ended))));
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_;
  Clock::time_point shown_;
};

sweep::Request request_of(const Options& options) {
  sweep::Request request{.scenario = options.operand,
                         .overrides = options.overrides,
                         .out = options.out_or("sweep-" + result_name(options.operand)),
                         .backend = backend_named(options.backend),
                         .threads = options.jobs};
  if (!options.no_report) request.report = sweep::report_files;
  if (options.merge && options.shard)
    throw InputError("found --merge and --shard, expected only one of them");
  if (options.merge) {
    request.merge.emplace(options.merge->begin(), options.merge->end());
  } else if (options.shard) {
    request.shard = sweep::parse_shard(*options.shard);
  } else {
    request.array_task = sweep::slurm_array_task();
  }
  return request;
}

void run_all(const Options& options) {
  const sweep::Request request = request_of(options);
  keep_freed_memory();
  handle_signals(options);
  ProgressLine line(options);
  ProgressText text_of;
  const auto warn = [&](const std::string& warning) {
    line.show("");
    print_warning(options, warning);
  };
  const auto show = [&](const sweep::Progress& progress) {
    if (const auto text = text_of(progress)) line.show(*text);
  };
  line.show("Checking the runs");
  const std::unique_ptr<sweep::Outcome> outcome = sweep::run_sweep(request, {warn, show});
  line.show("");
  if (!outcome) return;
  print_result(options,
               sweep_text(request, *outcome) +
                   (outcome->comparison ? results_line(options, request.out) : ""),
               outcome->json);
  if (!outcome->failures.empty()) throw std::runtime_error(outcome->failures);
}

}  // namespace

std::vector<Command> simulation_commands() {
  return {
      {"run",
       "Run one simulation",
       {"SCENARIO", "A YAML file or a bundled scenario; without one, the synthetic demo", "demo"},
       simulation_flags(),
       "  berth run\n"
       "  berth run dlrm --set workload.trace=disaggregated_DLRM_trace.csv\n"
       "  berth run my-fleet.yaml --set cluster.pools.cn.count=2100 --out runs/smaller",
       run},
      {"sweep",
       "Run every combination under `sweep:`, in parallel",
       {"SCENARIO", "A YAML file or a bundled scenario"},
       simulation_flags({Flag::shard, Flag::merge}),
       "  berth sweep demo-sweep\n"
       "  berth sweep my-fleet.yaml --set 'sweep.seed={from: 1, to: 10}'\n"
       "  mpirun berth sweep my-fleet.yaml\n"
       "  berth sweep my-fleet.yaml --shard 1/2 --out a\n"
       "  berth sweep my-fleet.yaml --merge a b --out all",
       run_all},
      {"plan",
       "Find the cheapest fleet that meets the targets under `plan:`",
       {"SCENARIO", "A YAML file or a bundled scenario"},
       simulation_flags(),
       "  berth plan demo-plan\n"
       "  berth plan dlrm --set plan.targets.wait.max=0s\n"
       "  berth plan my-fleet.yaml --set plan.targets.wait.p99=10min --set 'plan.seeds=[1, 2, 3]'",
       find_plan},
      {"explain",
       "Say why a job waited, and why it went where it did",
       {"RUN_DIR", "The folder that `berth run` wrote"},
       {Flag::json, Flag::jobs, Flag::backend},
       "  berth explain runs/demo instance_9000",
       explain,
       {"JOB", "A name from the first column of its jobs.csv"}}};
}

}  // namespace berth::cli
