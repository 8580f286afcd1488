#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/console.hpp"

namespace berth::cli {
namespace {

void add_shortcut(CLI::App& app, Options& options, const std::string& flag, const std::string& key,
                  const std::string& type) {
  const auto set = [&options, key](const std::string& value) {
    options.overrides.push_back(key + '=' + value);
  };
  app.add_option_function<std::string>(flag, set, fmt::format("Short for --set {}={}", key, type))
      ->type_name(type);
}

void add_text(CLI::App& app, const std::string& flag, std::optional<std::string>& value,
              const std::string& type, const std::string& help) {
  app.add_option_function<std::string>(
         flag, [&value](const std::string& text) { value = text; }, help)
      ->type_name(type);
}

void add_flag(CLI::App& app, Flag flag, Options& options) {
  switch (flag) {
    case Flag::out:
      add_text(app, "--out", options.out, "DIR",
               "Where results go; may replace an earlier result of this command");
      break;
    case Flag::json:
      app.add_flag("--json", options.json, "Print the summary as JSON, and nothing else");
      break;
    case Flag::no_report:
      app.add_flag("--no-report", options.no_report, "Leave out report.html and figures/");
      break;
    case Flag::set:
      // One value at a time and as typed: CLI11 would split one that is written as [a, b].
      app.add_option_function<std::string>(
             "--set", [&](const std::string& pair) { options.overrides.push_back(pair); },
             "Set any scenario key; may be repeated")
          ->type_name("KEY=VALUE")
          ->trigger_on_parse();
      break;
    case Flag::seed:
      add_shortcut(app, options, "--seed", "seed", "N");
      break;
    case Flag::scale:
      add_shortcut(app, options, "--scale", "workload.synthetic.scale", "X");
      break;
    case Flag::format:
      add_shortcut(app, options, "--format", "workload.format", "NAME");
      break;
    case Flag::jobs:
      app.add_option("--jobs", options.jobs, "Threads to use; results do not depend on it")
          ->type_name("N")
          ->check(CLI::Range(1, 65536).description(""));
      break;
    case Flag::all:
      app.add_flag("--all", options.all, "Also get the dataset's large optional files");
      break;
    case Flag::mirror:
      add_text(app, "--mirror", options.mirror, "URL", "Download from URL/DATASET/FILE");
      break;
    case Flag::shard:
      add_text(app, "--shard", options.shard, "K/N",
               "Do only the Kth of N parts, from 1; a Slurm array sets it by itself");
      break;
    case Flag::merge:
      app.add_option_function<std::vector<std::string>>(
             "--merge",
             [&](const std::vector<std::string>& folders) {
               options.merge = folders;
               std::erase(*options.merge, "");
             },
             "Run nothing, and join the shards in these folders and in --out")
          ->type_name("[DIR]")
          ->expected(0, -1);
      break;
    case Flag::backend:
      app.add_option("--backend", options.backend,
                     "auto, scalar, simd or cuda; results do not depend on it")
          ->type_name("NAME");
      break;
  }
}

void add_own_flag(CLI::App& app, const OwnFlag& flag, OwnValues& values) {
  const std::string name(flag.name);
  const std::string help(flag.help);
  const auto keep = [&values, name](const std::string& value) {
    values.typed[name].push_back(value);
  };
  if (flag.value_name.empty()) {
    app.add_flag_callback(name, [keep] { keep(""); }, help);
    return;
  }
  app.add_option_function<std::string>(name, keep, help)
      ->type_name(std::string(flag.value_name))
      ->trigger_on_parse(flag.repeats);
}

std::string version_line() { return fmt::format("berth {}", version()); }

void add_command(CLI::App& app, const Command& command, Options& options) {
  CLI::App& sub = *app.add_subcommand(std::string(command.name), std::string(command.summary));
  for (const auto& [operand, value] : {std::pair(command.operand, &options.operand),
                                       {command.second_operand, &options.second_operand}}) {
    if (operand.name.empty()) continue;
    sub.add_option(std::string(operand.name), *value, std::string(operand.help))
        ->type_name("")
        ->required(!operand.preset);
  }
  for (const OwnFlag& flag : command.own_flags) add_own_flag(sub, flag, options.own);
  for (const Flag flag : command.flags) add_flag(sub, flag, options);
  sub.add_flag("--quiet", options.quiet, "Print only errors, and what --json asks for");
  sub.set_version_flag("--version", version_line(), "Print the version");
}

// They are no footer, which later versions of CLI11 would reflow.
std::string help_with_examples(const CLI::App& app, std::span<const Command> commands) {
  std::string_view examples =
      "  berth run\n  berth run my-fleet.yaml --out runs/first\n  berth run --help";
  for (const Command& command : commands) {
    if (app.got_subcommand(std::string(command.name))) examples = command.examples;
  }
  return fmt::format("{}\n\nExamples:\n{}\n", trimmed(app.help()), examples);
}

// CLI11 would list what it could not place, but suggest nothing.
void refuse_extras(const CLI::App& app, std::string_view usage) {
  if (app.remaining().empty()) return;
  const std::string extra = app.remaining().front();
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  for (const CLI::App* sub : app.get_subcommands({})) known.push_back(sub->get_name());
  const std::vector<std::string_view> names(known.begin(), known.end());
  const std::string_view what = extra.starts_with('-')        ? "unknown flag"
                                : app.get_parent() == nullptr ? "unknown command"
                                                              : "one argument too many:";
  const std::string suggestion = did_you_mean(extra.substr(0, extra.find('=')), names);
  throw InputError(
      fmt::format("{} {}{}", what, in_quotes(extra),
                  suggestion.empty() ? fmt::format("; see `{} --help`", usage) : suggestion));
}

}  // namespace

std::vector<FlagUsage> flags_of(const Command& command) {
  CLI::App app;
  Options unused;
  add_command(app, command, unused);
  std::vector<FlagUsage> flags;
  for (const CLI::Option* option : app.get_subcommand(0)->get_options()) {
    if (!option->nonpositional()) continue;
    flags.push_back(
        {option->get_name(), option->get_expected_max() > 0 ? option->get_type_name() : ""});
  }
  return flags;
}

std::optional<Invocation> parse_arguments(std::span<const char* const> arguments,
                                          std::span<const Command> commands) {
  CLI::App app("berth simulates how a GPU cluster schedules a trace of jobs.", "berth");
  app.allow_extras()->require_subcommand(0, 1);
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", version_line(), "Print the version");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  Options options;
  for (const Command& command : commands) add_command(app, command, options);

  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::CallForHelp&) {
    print(help_with_examples(app, commands));
    return std::nullopt;
  } catch (const CLI::CallForVersion&) {
    print(version_line() + '\n');
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", printable(error.what())));
  }

  refuse_extras(app, "berth");
  for (const Command& command : commands) {
    const CLI::App& sub = *app.get_subcommand(std::string(command.name));
    if (!sub.parsed()) continue;
    refuse_extras(sub, fmt::format("berth {}", command.name));
    const Operand& operand = command.operand;
    if (operand.preset && sub.count(std::string(operand.name)) == 0)
      options.operand = *operand.preset;
    return Invocation{&command, options};
  }
  throw InputError(
      "expected a command; `berth run` runs the demo, and `berth --help` lists the rest");
}

}  // namespace berth::cli
