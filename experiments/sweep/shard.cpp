#include "experiments/sweep/shard.hpp"

#include <utility>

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

bool is_even_range(const ArrayTask& task) {
  return task.count == (task.last - task.first) / task.step + 1 &&
         (task.id - task.first) % task.step == 0;
}

std::optional<Shard> repeated_shard(const ArrayTask& task, const Shard& earlier) {
  const Shard::Tasks array = earlier.array.value_or(Shard::Tasks{});
  const auto position = [&](std::int64_t id) { return (id - array.first) / array.step; };
  const auto is_within = [&](std::int64_t id) {
    return id >= array.first && (id - array.first) % array.step == 0 &&
           std::cmp_less(position(id), earlier.count);
  };
  // All tasks of one array must come to the same answer.
  const bool steps_between = task.count > 1 && is_even_range(task) && task.step % array.step != 0;
  if (!is_within(task.first) || !is_within(task.last) || !is_within(task.id) || steps_between)
    return std::nullopt;
  return Shard{static_cast<std::size_t>(position(task.id) + 1), earlier.count, array};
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

std::optional<ArrayTask> slurm_array_task() {
  const auto id = array_value("ID");
  if (!id) return std::nullopt;
  const auto count = array_value("COUNT");
  const std::int64_t step = array_value("STEP").value_or(1);
  const std::int64_t first = array_value("MIN").value_or(0);
  const std::int64_t last = array_value("MAX").value_or(first + (count.value_or(0) - 1) * step);
  if (step < 1 || *id < first || *id > last) {
    throw InputError(fmt::format(
        "found task {} of a Slurm array whose range is unknown; expected $SLURM_ARRAY_TASK_MIN, "
        "_MAX and _STEP that hold it, or --shard K/N",
        *id));
  }
  return ArrayTask{*id, first, last, step, count.value_or((last - first) / step + 1)};
}

Shard shard_of(const ArrayTask& task, const std::optional<Shard>& earlier) {
  if (const auto repeated = earlier ? repeated_shard(task, *earlier) : std::nullopt)
    return *repeated;
  // Nobody numbers a new array of one task from 2 or above.
  const bool is_lone_retry = task.count == 1 && task.id > 1;
  if (is_lone_retry || !is_even_range(task)) {
    throw InputError(fmt::format(
        "found task {} of a Slurm array that {}, and --out has no earlier array of this sweep "
        "that holds it, so its part is unknown\n"
        "  to repeat tasks of --array=1-N, add --shard $SLURM_ARRAY_TASK_ID/N\n"
        "  to do all that is missing, use one range such as --array=1-8, or --shard 1/1",
        task.id, is_lone_retry ? "has no other" : "is not one even range"));
  }
  return {static_cast<std::size_t>((task.id - task.first) / task.step + 1),
          static_cast<std::size_t>(task.count), Shard::Tasks{task.first, task.step}};
}

std::string array_option(const Shard::Tasks& array, const std::set<std::size_t>& numbers) {
  std::string text;
  for (const std::size_t number : numbers) {
    const bool continues = array.step == 1 && numbers.contains(number - 1);
    if (continues && numbers.contains(number + 1)) continue;
    if (!text.empty()) text += continues ? '-' : ',';
    text += std::to_string(array.first + static_cast<std::int64_t>(number - 1) * array.step);
  }
  return "--array=" + text;
}

}  // namespace berth::sweep
