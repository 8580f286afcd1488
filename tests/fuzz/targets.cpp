#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "base/error.hpp"
#include "base/text.hpp"
#include "experiments/studies/analysis.hpp"
#include "experiments/studies/findings.hpp"
#include "experiments/studies/waste.hpp"
#include "experiments/sweep/record.hpp"
#include "experiments/sweep/shard.hpp"
#include "io/values/date.hpp"
#include "io/values/number.hpp"
#include "report/experiments/studies.hpp"
#include "report/run/run_report.hpp"
#include "run/inputs.hpp"
#include "run/results/run_summary.hpp"
#include "run/simulator.hpp"
#include "scenario/plan/spec.hpp"
#include "scenario/quantity.hpp"
#include "scenario/sweep/grid.hpp"
#include "tests/support/files.hpp"

namespace berth::testing {
namespace {

namespace fs = std::filesystem;

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

bool accepts(const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const InputError& error) {
    require(*error.what() != '\0', "an error says nothing");
    return false;
  }
}

// Writes the files of `input`. Returns the only one, or else their folder.
fs::path unpack(std::string_view input, const ScratchFolder& folder) {
  constexpr std::string_view kMark = "@@ ";
  if (!input.starts_with(kMark)) return folder.write("input", input);
  while (!input.empty()) {
    const std::size_t line_end = std::min(input.find('\n'), input.size());
    std::string name(input.substr(0, line_end).substr(kMark.size(), 40));
    std::erase_if(name, [](char byte) { return byte == '/' || byte <= ' '; });
    if (name.empty() || name.starts_with('.')) name.insert(0, "file");
    const std::size_t end = std::min(input.find("\n@@ ", line_end), input.size() - 1) + 1;
    folder.write(name, input.substr(0, end).substr(std::min(line_end + 1, end)));
    input.remove_prefix(end);
  }
  return folder.path();
}

FuzzTarget on_files(std::function<bool(const fs::path&)> read) {
  return [read = std::move(read)](std::string_view input) {
    const ScratchFolder folder;
    return read(unpack(input, folder));
  };
}

bool trace(TraceSource source) {
  accepts([&] { read_trace(source); });
  source.purpose = Purpose::analysis;
  return accepts([&] {
    const Trace read = read_trace(source);
    const TraceAnalysis analysis{"", read, profile_of(read)};
    summarize(analysis).to_json();
    terminal_summary(analysis);
  });
}

bool any_trace(const fs::path& path) { return trace({.path = path}); }

bool usage(const fs::path& path) {
  return accepts([&] {
    const WorkloadSpec spec{.trace = {.path = path, .purpose = Purpose::analysis}};
    const WasteStudy study = study_waste(spec, {.in_parallel = false});
    summarize(study).to_json();
    terminal_summary(study);
  });
}

bool nodes(const fs::path& path) {
  return accepts([&] { read_nodes(path); });
}

bool baskets(const fs::path& path) {
  return accepts(
      [&] { mining::mine_baskets(path, {.keyword = "milk", .thresholds = {.limit = 2000}}); });
}

bool stored_run(const fs::path& path) {
  return accepts([&] {
    mining::mine_trace(mining::read_run(path), "",
                       {.keyword = "long-wait", .thresholds = {.max_items = 2}});
  });
}

bool values(std::string_view text) {
  const bool is_date = std::holds_alternative<Time>(parse_date(text));
  has_ambiguous_mark(text);
  const std::string shown = printable(text);
  require(printable(shown) == shown, "printable text is not printable");
  const auto numbers = {parse_number(text),
                        parse_number(text, {.point = Mark::grouping, .comma = Mark::decimal}),
                        parse_size(text),
                        parse_power(text),
                        parse_kubernetes_quantity(text),
                        quantity::milliseconds(text)};
  return accepts([&] { sweep::parse_shard(text); }) || is_date ||
         std::ranges::any_of(numbers, &std::optional<double>::has_value);
}

bool journal(std::string_view line) {
  const std::vector<std::string> fields = sweep::unpack(line);
  require(sweep::unpack(sweep::pack(fields)) == fields, "fields change when they are packed");
  const auto record = sweep::Record::from_json(line, sweep::Record().keys);
  if (record) record->summary_values();
  return record.has_value();
}

// Lines that begin with `#--set ` are overrides.
bool scenario(std::string_view text) {
  if (text.find("plugins") != std::string_view::npos) return false;  // they would be run
  const ScratchFolder folder;
  const std::string path = folder.write("scenario.yaml", text);
  folder.write("jobs.csv", "");
  std::vector<std::string> overrides;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#--set ")) overrides.push_back(line.substr(line.find(' ') + 1));
  }
  accepts([&] { plan::load_spec(path, overrides); });
  accepts([&] {
    const sweep::Grid grid = sweep::read_grid(path, overrides);
    grid.problems.throw_if_any();
    grid.scenario(grid.size() - 1);
    sweep::stored_scenario(grid);
  });
  return accepts([&] { load_scenario(path, overrides); });
}

// Large runs are sound, but would take the fuzzer's time.
bool is_small(const Scenario& scenario, const fs::path& folder) {
  std::int64_t nodes = 0;
  for (const auto& pool : scenario.cluster.pools) nodes += pool.count;
  const auto is_plain = [](const WorkloadSpec& workload) {
    return !workload.synthetic && !workload.inflate && workload.transforms.copies < 10;
  };
  const auto is_inside = [&](const fs::path& input) { return input.parent_path() == folder; };
  return nodes < 100 && is_plain(scenario.workload) &&
         std::ranges::all_of(scenario.workload.parts, is_plain) &&
         std::ranges::all_of(scenario.inputs(), is_inside);
}

// What passes the checks must also survive the engine's arithmetic.
bool replay(std::string_view input) {
  if (input.find("plugins") != std::string_view::npos) return false;
  const ScratchFolder folder;
  unpack(input, folder);
  return accepts([&] {
    Scenario read = load_scenario(folder.path() / "scenario.yaml", {});
    if (!is_small(read, folder.path())) return;
    const Run run = Simulator(std::move(read)).finish();
    summarize(run).to_json();
    report::render(run_report(run));
  });
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const auto targets = [] {
    std::map<std::string, FuzzTarget> all{{"trace", on_files(any_trace)},
                                          {"usage", on_files(usage)},
                                          {"nodes", on_files(nodes)},
                                          {"baskets", on_files(baskets)},
                                          {"values", values},
                                          {"stored-run", on_files(stored_run)},
                                          {"journal", journal},
                                          {"scenario", scenario},
                                          {"replay", replay}};
    // With its format given, a reader also meets what detection would keep from it.
    for (const FormatInfo& info : trace_formats()) {
      const std::string format(info.name);
      all["trace/" + format] =
          on_files([format](const fs::path& path) { return trace({path, format}); });
    }
    return all;
  }();
  return targets;
}

}  // namespace berth::testing
