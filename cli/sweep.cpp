#include "experiments/sweep/sweep.hpp"

#include <chrono>
#include <cmath>
#include <csignal>
#include <stdexcept>

#include <fmt/core.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/format.hpp"
#include "cli/console.hpp"
#include "cli/memory.hpp"
#include "report/experiments/sweep.hpp"
#include "run/backend.hpp"
#include "scenario/scenario.hpp"

namespace berth::cli {
namespace {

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
  } else {
    request.shard = options.shard ? sweep::parse_shard(*options.shard)
                                  : sweep::shard_of_slurm_array().value_or(sweep::Shard{});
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

Command sweep_command() {
  return {"sweep",
          "Run every combination under `sweep:`, in parallel",
          {"SCENARIO", "A YAML file or a bundled scenario"},
          simulation_flags({Flag::shard, Flag::merge}),
          "  berth sweep demo-sweep\n"
          "  berth sweep my-fleet.yaml --set 'sweep.seed={from: 1, to: 10}'\n"
          "  mpirun berth sweep my-fleet.yaml\n"
          "  berth sweep my-fleet.yaml --shard 1/2 --out a\n"
          "  berth sweep my-fleet.yaml --merge a b --out all",
          run_all};
}

}  // namespace berth::cli
