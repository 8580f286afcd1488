#include "experiments/sweep/shard.hpp"

#include <fmt/core.h>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "scenario/quantity.hpp"

namespace berth::sweep {
namespace {

std::optional<std::int64_t> array_value(std::string_view part) {
  const std::string name = fmt::format("SLURM_ARRAY_TASK_{}", part);
  const auto text = environment_value(name.c_str());
  if (!text) return std::nullopt;
  const auto value = quantity::whole_number(*text);
  if (!value || *value < 0 || *value > INT32_MAX)
    throw InputError(fmt::format("${}: found {}, expected a whole number", name, in_quotes(*text)));
  return value;
}

}  // namespace

std::string Shard::name() const { return fmt::format("{}/{}", number, count); }

// Each round of dealing starts one shard later. Otherwise six shards of a sweep that ends in six
// policies would get one policy each, and the slowest would be waited for.
std::size_t Shard::owner_of(std::size_t run, std::size_t count) {
  return (run + run / count) % count + 1;
}

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto number = quantity::whole_number(text.substr(0, slash));
  const auto count = quantity::whole_number(text.substr(slash + 1));
  if (slash == std::string_view::npos || !number || !count || *number < 1 || *number > *count) {
    throw InputError(fmt::format("--shard: found {}, expected K/N with K from 1 to N, such as 2/8",
                                 in_quotes(text)));
  }
  return {static_cast<std::size_t>(*number), static_cast<std::size_t>(*count)};
}

std::optional<Shard> shard_of_slurm_array() {
  const auto id = array_value("ID");
  if (!id) return std::nullopt;
  const auto count = array_value("COUNT");
  const std::int64_t step = array_value("STEP").value_or(1);
  const std::int64_t first = array_value("MIN").value_or(0);
  const std::int64_t last = array_value("MAX").value_or(first + (count.value_or(0) - 1) * step);
  if (step < 1 || *id < first || *id > last || (*id - first) % step != 0 ||
      (count && *count != (last - first) / step + 1)) {
    throw InputError(fmt::format(
        "found task {} of a Slurm array that is not one even range, so its part of the sweep is "
        "unknown; expected an array such as --array=1-8, or --shard K/N",
        *id));
  }
  return Shard{static_cast<std::size_t>((*id - first) / step + 1),
               static_cast<std::size_t>((last - first) / step + 1)};
}

}  // namespace berth::sweep
