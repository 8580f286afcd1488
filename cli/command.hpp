// What a command is, and what the user can pass to one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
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
};

Command run_command();
Command sweep_command();
Command plan_command();
Command explain_command();
Command analyze_command();
Command synth_command();
Command fetch_command();
Command list_command();

}  // namespace berth::cli
