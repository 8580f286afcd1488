// What a command is, and what the user can pass to one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace berth::cli {

enum class Flag : std::uint8_t {
  out,
  json,
  no_report,
  set,
  seed,
  scale,
  format,
  jobs,
  backend,
  all,
  mirror,
  shard,
  merge
};

// A flag that only one command has.
struct OwnFlag {
  std::string_view name;        // with its dashes
  std::string_view value_name;  // empty for a switch
  std::string_view help;
  bool repeats = false;  // if not, giving it twice is an error
};

// What was typed for a command's own flags. Each getter takes a flag's name, with its dashes.
struct OwnValues {
  std::map<std::string, std::vector<std::string>, std::less<>> typed{};

  bool has(std::string_view flag) const { return typed.contains(flag); }
  std::vector<std::string> all(std::string_view flag) const;
  std::optional<std::string> text(std::string_view flag) const;

  // These throw InputError unless the value is such a number, from `least` to `most`.
  std::optional<double> number(std::string_view flag, double least, double most) const;
  std::optional<std::int64_t> whole_number(std::string_view flag, std::int64_t least,
                                           std::int64_t most) const;
};

struct Options {
  std::string operand{};
  std::string second_operand{};
  std::optional<std::string> out{};
  bool json = false;
  bool no_report = false;
  bool quiet = false;
  std::vector<std::string> overrides{};  // KEY=VALUE, from --set and the flags that stand for one
  int jobs = 0;                          // 0 for as many as there are cores
  std::string backend = "auto";
  bool all = false;
  std::optional<std::string> mirror{};
  std::optional<std::string> shard{};
  std::optional<std::vector<std::string>> merge{};  // folders besides --out
  OwnValues own{};

  // --out, or else a folder of this name under runs/.
  std::filesystem::path out_or(const std::string& name) const {
    return out ? std::filesystem::path(*out) : std::filesystem::path("runs") / name;
  }
};

struct Operand {
  std::string_view name{};  // empty if the command takes none
  std::string_view help{};
  std::optional<std::string_view> preset{};  // required if there is none
};

struct Command {
  std::string_view name;
  std::string_view summary;
  Operand operand;
  std::vector<Flag> flags;
  std::string_view examples;
  void (*run)(const Options&);
  Operand second_operand{};
  std::vector<OwnFlag> own_flags{};
};

std::vector<Command> simulation_commands();
std::vector<Command> study_commands();
std::vector<Command> trace_commands();
std::vector<Command> reference_commands();

const std::vector<Command>& commands();

struct Invocation {
  const Command* command;
  Options options;
};

struct FlagUsage {
  std::string name;        // with its dashes
  std::string value_name;  // empty for a switch
};

std::vector<FlagUsage> flags_of(const Command& command);

// Returns nothing if it has answered --help or --version. Throws InputError for bad usage.
std::optional<Invocation> parse_arguments(std::span<const char* const> arguments,
                                          std::span<const Command> commands);

}  // namespace berth::cli
