// The commands that say what may be typed: list, schema and completion.
#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/core.h>

#include "analysis/mining/job_items.hpp"
#include "cli/console.hpp"
#include "embedded/shell_scripts.hpp"
#include "policies/registry.hpp"
#include "run/simulator.hpp"
#include "run/summary.hpp"
#include "scenario/scenario.hpp"
#include "scenario/schema.hpp"
#include "workloads/datasets/datasets.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth::cli {
namespace {

void list(const Options& options) {
  std::string text;
  Summary summary;
  const auto add = [&](std::string_view key, std::string_view heading, const auto& items) {
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", heading);
    for (const auto& item : items) {
      text += fmt::format("  {:<22}{}\n", item.name, item.summary);
      summary[key][item.name].set(item.summary);
    }
  };
  add("schedulers", "Schedulers (scheduler.kind)", schedulers());
  add("policies", "Placement policies (scheduler.placement)", placement_policies());
  add("queues", "Queue orders (scheduler.queue)", queue_orders());
  add("estimators", "Estimators (scheduler.estimator)", estimators());
  add("formats", "Trace formats (detected, or --format)", trace_formats());
  add("node_formats", "Node lists (cluster.nodes)", node_formats());
  add("datasets", "Datasets (berth fetch, workload.trace)", datasets());
  add("synthetic", "Synthetic traces (berth synth, workload.synthetic)", synth_kinds());
  add("scenarios", "Bundled scenarios (berth run NAME)", bundled_scenarios());
  print(options.json ? summary.to_json() : text);
}

class Completer {
 public:
  explicit Completer(const std::string& line) {
    std::istringstream stream(line);
    words_.assign(std::istream_iterator<std::string>(stream), {});
    if (line.ends_with(' ') || words_.size() < 2) words_.emplace_back();
    typed_ = words_.back();
    words_.pop_back();
  }

  // One on each line, after `:files` if the shell is to add the names of files.
  std::string candidates() && {
    if (words_.size() < 2) {
      offer_names(commands());
      offer_all(std::array{"--help", "--version"});
    } else if (const auto command = std::ranges::find(commands(), words_[1], &Command::name);
               command != commands().end()) {
      complete_argument(*command);
    }
    std::string lines = with_files_ ? ":files\n" : "";
    for (const std::string& candidate : found_) lines += candidate + '\n';
    return lines;
  }

 private:
  void offer(std::string_view word) {
    if (word.starts_with(typed_)) found_.emplace(word);
  }
  void offer_all(const auto& words) {
    for (const auto& word : words) offer(word);
  }
  void offer_names(const auto& items) {
    for (const auto& item : items) offer(item.name);
  }

  void complete_argument(const Command& command) {
    const std::vector<FlagUsage> flags = flags_of(command);
    const auto value_name = [&](const std::string& word) {
      const auto flag = std::ranges::find(flags, word, &FlagUsage::name);
      return flag != flags.end() ? flag->value_name : "";
    };
    if (const std::string value = value_name(words_.back()); !value.empty())
      return complete_value(words_.back(), value);
    if (typed_.starts_with('-')) return offer_names(flags);
    for (std::size_t at = 2; at < words_.size(); ++at) {
      if (!words_[at].starts_with('-') && value_name(words_[at - 1]).empty()) return;
    }
    complete_operand(command.operand.name);
  }

  void complete_operand(std::string_view kind) {
    if (kind == "SCENARIO") offer_names(bundled_scenarios());
    if (kind == "TRACE" || kind == "DATASET") offer_names(datasets());
    if (kind == "KIND") offer_names(synth_kinds());
    with_files_ = kind == "SCENARIO" || kind == "TRACE" || kind == "RUN_DIR";
  }

  void complete_value(std::string_view flag, std::string_view value_name) {
    with_files_ = value_name.find("DIR") != std::string_view::npos;
    if (flag == "--format") offer_names(trace_formats());
    if (flag == "--backend") offer_all(kBackendNames);
    if (flag == "--keyword") offer_all(mining::kShortKeywords);
    if (flag == "--set") complete_setting();
  }

  // Keys are offered a level at a time. Bash replaces only what follows an equals sign.
  void complete_setting() {
    const std::size_t equals = typed_.find('=');
    const std::string typed_key = typed_.substr(0, equals);
    if (equals != std::string::npos) typed_.erase(0, equals + 1);
    for (const auto& [path, key] : settable_keys()) {
      if (equals == std::string::npos) {
        if (path.find('.', typed_.size()) != std::string::npos) continue;
        offer(path + (key.type == Key::Type::map ? '.' : '='));
      } else if (path == typed_key) {
        offer_all(words_for(key));
        if (key.type == Key::Type::trace || key.type == Key::Type::nodes) complete_operand("TRACE");
      }
    }
  }

  std::vector<std::string> words_;  // those that are whole, from the program's name on
  std::string typed_;
  std::set<std::string> found_;
  bool with_files_ = false;
};

void complete(const Options& options) {
  if (options.operand.empty()) return print(embedded::shell_scripts().at("completion.bash"));
  print(Completer(options.operand).candidates());
}

}  // namespace

std::vector<Command> reference_commands() {
  return {{"list",
           "List policies, formats, datasets and bundled scenarios",
           {},
           {Flag::json},
           "  berth list",
           list},
          {"schema",
           "Print the JSON Schema of scenarios, for an editor",
           {},
           {},
           "  berth schema > scenario.schema.json",
           [](const Options& /*options*/) { print(scenario_json_schema()); }},
          {"completion",
           "Print the script that lets Bash complete berth's arguments",
           {"LINE", "Print what may follow this command line instead", ""},
           {},
           "  source <(berth completion)",
           complete}};
}

}  // namespace berth::cli
