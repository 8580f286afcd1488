#include "cli/command.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/values/number.hpp"

namespace berth::cli {

const std::vector<Command>& commands() {
  static const std::vector all = [] {
    std::vector<Command> list;
    for (const auto family :
         {simulation_commands, study_commands, trace_commands, reference_commands})
      std::ranges::copy(family(), std::back_inserter(list));
    return list;
  }();
  return all;
}

std::vector<std::string> OwnValues::all(std::string_view flag) const {
  const auto found = typed.find(flag);
  return found == typed.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> OwnValues::text(std::string_view flag) const {
  const auto found = typed.find(flag);
  if (found == typed.end()) return std::nullopt;
  return found->second.back();
}

std::optional<double> OwnValues::number(std::string_view flag, double least, double most) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  const std::optional<double> value = parse_number(*given);
  if (!value || *value < least || *value > most) {
    throw InputError(fmt::format("{}: found {}, expected a number from {} to {}", flag,
                                 in_quotes(*given), least, most));
  }
  return value;
}

std::optional<std::int64_t> OwnValues::whole_number(std::string_view flag, std::int64_t least,
                                                    std::int64_t most) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  constexpr double kMaxExact = 0x1p53;
  const std::optional<double> value = parse_number(*given);
  if (value && *value == std::floor(*value) && std::abs(*value) <= kMaxExact) {
    const auto whole = static_cast<std::int64_t>(*value);
    if (whole >= least && whole <= most) return whole;
  }
  throw InputError(fmt::format("{}: found {}, expected a whole number from {} to {}", flag,
                               in_quotes(*given), least, most));
}

}  // namespace berth::cli
