#pragma once

#include <optional>
#include <span>

#include "cli/command.hpp"

namespace berth::cli {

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
