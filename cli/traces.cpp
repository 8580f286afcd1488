// The commands that provide a trace: fetch and synth.
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "experiments/synthetic_files.hpp"
#include "report/wording.hpp"
#include "run/summary.hpp"
#include "scenario/scenario.hpp"
#include "workloads/datasets/fetch.hpp"

namespace berth::cli {
namespace {

std::string megabytes(std::int64_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

const Dataset& dataset_named(std::string_view name) {
  if (const Dataset* dataset = find_dataset(name)) return *dataset;
  std::vector<std::string_view> names;
  for (const Dataset& dataset : datasets()) names.push_back(dataset.name);
  throw InputError(fmt::format("unknown dataset {}, expected one of {}{}", in_quotes(name),
                               list_of(names, names.size()), did_you_mean(name, names)));
}

// The user's own copy under $BERTH_DATA is what runs would use, so a download would be wasted.
std::optional<std::filesystem::path> own_copy(const Dataset& dataset) {
  const auto found = locate_dataset(dataset);
  const auto cache = cache_folder(dataset);
  return cache && found == trace_in(*cache, dataset) ? std::nullopt : found;
}

Fetched fetch_with_progress(const Options& options) {
  const Dataset& dataset = dataset_named(options.operand);
  if (const auto trace =
          options.out || options.all || options.mirror ? std::nullopt : own_copy(dataset)) {
    return {*trace,
            std::filesystem::is_directory(*trace) ? *trace : trace->parent_path(),
            {},
            {"nothing was downloaded: $BERTH_DATA has a copy"}};
  }
  ProgressLine line(options);
  const auto show = [&](const FetchProgress& progress) {
    line.show(fmt::format("{}: {}{}", progress.file, megabytes(progress.done),
                          progress.total ? " of " + megabytes(*progress.total) : ""));
  };
  return fetch(
      dataset,
      {.folder = options.out, .mirror = options.mirror, .all = options.all, .progress = show});
}

void fetch_dataset(const Options& options) {
  const Fetched fetched = fetch_with_progress(options);
  for (const std::string& warning : fetched.warnings) print_warning(options, warning);
  Summary summary;
  summary["dataset"].set(options.operand);
  summary["trace"].set(fetched.trace.string());
  summary["folder"].set(fetched.folder.string());
  std::string text;
  for (const FetchedFile& file : fetched.files) {
    summary["files"][file.name]["bytes"].set(file.bytes);
    summary["files"][file.name]["was_cached"].set(file.was_cached);
    summary["files"][file.name]["verified"].set(file.verified);
    text += labelled_line(file.was_cached ? "Kept" : "Fetched", "{} ({}, {})", file.name,
                          megabytes(file.bytes),
                          file.verified ? "checksum verified" : "no checksum is known");
  }
  print_result(options, text + labelled_line("Trace", fetched.trace.string()), summary.to_json());
}

void synth(const Options& options) {
  const WorkloadSpec workload =
      load_workload("workload.synthetic.like", options.operand, options.overrides);
  if (!workload.synthetic) throw InputError("--set workload.trace: berth synth reads no trace");
  if (!is_identity(workload.transforms) || workload.rewrites.any())
    throw InputError(
        "--set: berth synth writes the whole trace; a window, filter, sample, load or cure applies "
        "when it is run");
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

std::vector<Command> trace_commands() {
  return {
      {"synth",
       "Write a seeded synthetic trace in the real trace's format",
       {"KIND", "The trace to resemble; `berth list` shows them"},
       {Flag::out, Flag::scale, Flag::seed, Flag::set, Flag::json},
       "  berth synth dlrm --scale 10 --seed 7 --out big\n"
       "  berth synth dlrm --out month.csv",
       synth},
      {"fetch",
       "Download a public trace, verify it and cache it",
       {"DATASET", "`berth list` shows them; with --out, its files go there and not to the cache"},
       {Flag::out, Flag::all, Flag::mirror, Flag::json},
       "  berth fetch dlrm-v2025 && berth run dlrm\n"
       "  berth fetch pai-v2020 --all",
       fetch_dataset}};
}

}  // namespace berth::cli
