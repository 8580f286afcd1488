// The commands that study a trace as it was recorded: analyze, waste and rules.
#include "report/experiments/studies.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include <fmt/core.h>

#include "analysis/mining/job_items.hpp"
#include "base/error.hpp"
#include "base/pieces.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "experiments/studies/analysis.hpp"
#include "experiments/studies/findings.hpp"
#include "experiments/studies/waste.hpp"
#include "report/folders.hpp"
#include "run/inputs.hpp"
#include "run/stored_run.hpp"
#include "scenario/scenario.hpp"
#include "scenario/tree/draft.hpp"
#include "sim/model/fleet.hpp"

namespace berth::cli {
namespace {

constexpr Operand kTraceOperand{
    "TRACE", "A file, a folder, an archive, a dataset, or a scenario whose workload to take"};

std::vector<Flag> study_flags() {
  return {Flag::out, Flag::set, Flag::format, Flag::json, Flag::no_report, Flag::jobs};
}

// Reads no trace.
WorkloadSpec workload_to_study(const Options& options) {
  const std::filesystem::path operand = options.operand;
  const bool is_scenario = operand.extension() == ".yaml" || operand.extension() == ".yml";
  WorkloadSpec workload = is_scenario
                              ? load_workload_of(options.operand, options.overrides)
                              : load_workload("workload.trace", options.operand, options.overrides);
  if (is_scenario && read_draft(options.operand).root["period"]) {
    print_warning(options,
                  "`period` is for simulated figures, and these cover all of the workload; "
                  "`workload.window` takes a part of it");
  }
  workload.trace.purpose = Purpose::analysis;
  return workload;
}

// What the results are named after.
std::string operand_stem(const Options& options) {
  const std::filesystem::path operand = options.operand;
  return (operand.has_filename() ? operand : operand.parent_path()).stem();
}

class TraceOperand {
 public:
  // Throws InputError if the workload or the result folder will not do. Reads no trace.
  TraceOperand(const Options& options, ResultKind kind)
      : workload(workload_to_study(options)),
        options_(&options),
        out_(options.out_or(fmt::format("{}-{}", command_of(kind), operand_stem(options)))) {
    if (options.out || !(options.json || options.no_report)) {
      folder_.emplace(out_, kind);
      for (const std::filesystem::path& file : workload.files()) folder_->spare(file);
    }
  }

  // Prints the result, and writes the folder unless --json or --no-report stands without --out.
  void deliver(std::string text, const std::string& json,
               const std::function<report::Page()>& make_report) {
    if (folder_) {
      folder_->file("summary.json").append(json);
      if (!options_->no_report) add_report(*folder_, make_report());
      folder_->commit();
      text += results_line(*options_, out_);
    }
    print_result(*options_, text, json);
  }

  WorkloadSpec workload;

 private:
  const Options* options_;
  std::filesystem::path out_;
  std::optional<ResultFolder> folder_;
};

void analyze(const Options& options) {
  TraceOperand operand(options, ResultKind::analyze);
  const Trace trace = load_trace(operand.workload);
  for (const std::string& warning : trace.warnings) print_warning(options, warning);
  const TraceAnalysis analysis{describe_source(operand.workload, trace), trace, profile_of(trace)};
  operand.deliver(terminal_summary(analysis), summarize(analysis).to_json(),
                  [&] { return analysis_report(analysis); });
}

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
  TraceOperand operand(options, ResultKind::waste);
  ProgressLine progress(options);
  progress.show("Reading the trace");
  const WasteStudy study = study_waste(operand.workload, chosen);
  progress.show("");
  for (const std::string& warning : study.source.warnings) print_warning(options, warning);
  operand.deliver(terminal_summary(study), summarize(study).to_json(),
                  [&] { return waste_report(study); });
}

namespace fs = std::filesystem;
using mining::Findings;

constexpr std::string_view kBasketFormat = "workload.format=transactions";
constexpr double kLargestFactor = 1e9;
constexpr std::int64_t kUsualTop = 10;

std::vector<OwnFlag> mining_flags() {
  return {{"--keyword", "ITEM", "What to explain: an item, or idle, failed, killed or long-wait"},
          {"--min-support", "X", "The least share of jobs with all of a rule's items (0.05)"},
          {"--min-lift", "X", "The least lift (1.5)"},
          {"--min-confidence", "X", "The least confidence (0)"},
          {"--max-items", "N", "The most items in a rule, on both sides together (5)"},
          {"--no-prune", "", "Keep redundant rules"},
          {"--lift-factor", "X", "Pruning takes lifts within this factor as alike (1.5)"},
          {"--support-factor", "X", "Pruning takes supports within this factor as alike (1.5)"},
          {"--limit", "N", "Refuse to go past this many itemsets or rules (10000000)"},
          {"--top", "N", "How many rules of each kind to print (10)"},
          {"--itemsets", "", "Also write the frequent itemsets to itemsets.csv"}};
}

// Those that turn jobs into items.
std::vector<OwnFlag> feature_flags() {
  return {{"--bins", "N", "Bins of equal frequency for each number (4)"},
          {"--idle-percent", "X", "GPU utilisation up to this counts as 0% (0)"},
          {"--standard-share", "X", "A request that this share of jobs make is the standard (0.3)"},
          {"--frequent-share", "X", "The share of jobs from frequent users, and groups (0.25)"},
          {"--rare-share", "X", "The share of jobs from rare users (0.25)"},
          {"--new-user-days", "X", "How long a user is new (7)"},
          {"--max-share", "X", "Drop items that are in more than this share of jobs (0.8)"},
          {"--family", "MODEL=FAMILY", "Count a model under a family; may be repeated", true},
          {"--with", "FEATURE", "Add a feature, such as 'User Name'; may be repeated", true},
          {"--without", "FEATURE", "Leave a feature out; may be repeated", true},
          {"--at-submission", "", "Use only what is known when a job is submitted"},
          {"--all-jobs", "", "Also count jobs for which the keyword is unknown"}};
}

mining::Thresholds thresholds_of(const OwnValues& own) {
  const mining::Thresholds usual;
  return {own.number("--min-support", 0, 1).value_or(usual.min_support),
          own.number("--min-confidence", 0, 1).value_or(usual.min_confidence),
          own.number("--min-lift", 0, kLargestFactor).value_or(usual.min_lift),
          own.whole_number("--max-items", 1, 1000).value_or(usual.max_items),
          !own.has("--no-prune"),
          own.number("--lift-factor", 1, kLargestFactor).value_or(usual.lift_factor),
          own.number("--support-factor", 1, kLargestFactor).value_or(usual.support_factor),
          own.whole_number("--limit", 1, mining::kLargestLimit).value_or(usual.limit)};
}

mining::FeatureOptions features_of(const OwnValues& own) {
  mining::FeatureOptions options{.with = own.all("--with"),
                                 .without = own.all("--without"),
                                 .only_at_submission = own.has("--at-submission"),
                                 .all_jobs = own.has("--all-jobs")};
  options.bins = own.whole_number("--bins", 2, 100).value_or(options.bins);
  options.idle_percent = own.number("--idle-percent", 0, 100).value_or(options.idle_percent);
  for (const auto& [flag, share] : {std::pair("--standard-share", &options.standard_share),
                                    {"--frequent-share", &options.frequent_share},
                                    {"--rare-share", &options.rare_share},
                                    {"--max-share", &options.max_share}})
    *share = own.number(flag, 0, 1).value_or(*share);
  if (const auto days = own.number("--new-user-days", 0, 10'000))
    options.new_user_span = std::llround(*days * kDay);
  for (const std::string& pair : own.all("--family")) {
    const auto [model, family] = cut_at(pair, '=');
    if (model.empty() || family.empty()) {
      throw InputError(fmt::format("--family: found {}, expected MODEL=FAMILY, such as llama=NLP",
                                   in_quotes(pair)));
    }
    options.families[lowered(model)] = family;
  }
  return options;
}

void refuse_overrides(const Options& options, std::string_view input) {
  for (const std::string& pair : options.overrides) {
    if (pair != kBasketFormat)
      throw InputError(
          fmt::format("found the setting {}, which does not apply to {}", in_quotes(pair), input));
  }
}

Findings find_in_baskets(const Options& options, const mining::Query& query) {
  refuse_overrides(options, "baskets");
  for (const OwnFlag& flag : feature_flags()) {
    if (options.own.has(flag.name))
      throw InputError(fmt::format(
          "{} does not apply to baskets, whose items are taken as they are", flag.name));
  }
  return mining::mine_baskets(options.operand, query);
}

Findings find(const Options& options, mining::Query query, const std::string& name,
              const ResultFolder* folder) {
  const fs::path operand = options.operand;
  const auto spare = [&](const fs::path& input) {
    if (folder != nullptr) folder->spare(input);
  };
  if (std::ranges::count(options.overrides, kBasketFormat) > 0) {
    spare(operand);
    return find_in_baskets(options, query);
  }
  if (is_run_folder(operand)) {
    refuse_overrides(options, "the folder of a run");
    spare(operand / "jobs.csv");
    if (query.keyword.empty()) query.keyword = mining::kLongWaitKeyword;
    const Trace run = mining::read_run(operand);
    for (const std::string& warning : run.warnings) print_warning(options, warning);
    return mine_trace(run, fmt::format("the run {}{}", name, run.synthetic ? " (synthetic)" : ""),
                      query);
  }
  const WorkloadSpec spec = workload_to_study(options);
  std::ranges::for_each(spec.files(), spare);
  const Trace trace = load_trace(spec);
  for (const std::string& warning : trace.warnings) print_warning(options, warning);
  return mine_trace(trace, describe_source(spec, trace), query);
}

void rules(const Options& options) {
  const OwnValues& own = options.own;
  const mining::Query query{own.text("--keyword").value_or(""), thresholds_of(own),
                            features_of(own)};
  const auto top =
      static_cast<std::size_t>(own.whole_number("--top", 0, 10'000).value_or(kUsualTop));
  const std::string name = operand_stem(options);
  const fs::path out = options.out_or("rules-" + name);
  std::optional<ResultFolder> folder;
  if (options.out || !options.json || own.has("--itemsets")) folder.emplace(out, ResultKind::rules);

  const Findings findings = find(options, query, name, folder ? &*folder : nullptr);
  for (const std::string& warning : findings.warnings) print_warning(options, warning);
  std::string text = terminal_summary(findings, top);
  if (folder) {
    if (own.has("--itemsets")) write_itemsets(findings, *folder);
    write_findings(findings, top, *folder, !options.no_report);
    text += results_line(options, out);
  }
  print_result(options, text, summarize(findings, top).to_json());
}

}  // namespace

std::vector<Command> study_commands() {
  std::vector<OwnFlag> own = mining_flags();
  std::ranges::copy(feature_flags(), std::back_inserter(own));
  return {
      {"analyze", "Describe a trace as it was recorded, with no simulation", kTraceOperand,
       study_flags(),
       "  berth analyze dlrm-v2025\n"
       "  berth analyze sacct.log --json",
       analyze},
      {.name = "waste",
       .summary = "Find the GPU compute and memory that jobs held but did not use",
       .operand = kTraceOperand,
       .flags = study_flags(),
       .examples = "  berth synth pai --scale 0.05 --out pai && berth waste pai\n"
                   "  berth waste jobs.csv --price 2.5 --json",
       .run = waste,
       .own_flags = {{"--price", "X", "The price of a GPU-hour; 3 is assumed without it"},
                     {"--gpus", "N", "The fleet whose year is priced; the trace's, or 100"},
                     {"--top", "N", "How many users and groups to list; 10 without it"}}},
      {.name = "rules",
       .summary = "Find association rules that explain idle GPUs, failures or long waits",
       .operand = {"TRACE",
                   "A trace, a scenario, a run's folder, or baskets with --format transactions"},
       .flags = study_flags(),
       .examples = "  berth rules pai-v2020 --keyword idle\n"
                   "  berth rules sacct.log --keyword failed --min-support 0.01\n"
                   "  berth rules runs/demo --keyword long-wait\n"
                   "  berth rules baskets.txt --format transactions --keyword milk",
       .run = rules,
       .own_flags = std::move(own)}};
}

}  // namespace berth::cli
