#include "experiments/plan/shortfall.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/format.hpp"
#include "base/text.hpp"

namespace berth::plan {
namespace {

constexpr std::size_t kMaxNamed = 3;

std::string describe_miss(const Target& target, const Reading& reading) {
  if (reading.uncounted_misses > 0) {
    return fmt::format("{} is missed, with {} never served", target.key,
                       counted(reading.uncounted_misses, "job"));
  }
  if (!reading.value) return target.key + " has no value";
  if (std::isinf(*reading.value)) return target.key + " is unbounded, as not every job is served";
  const bool is_above = target.max && *reading.value > *target.max;
  return fmt::format("{} is {}, {} {}", target.key, format_value(target, reading.value),
                     is_above ? "above" : "below",
                     format_value(target, is_above ? target.max : target.min));
}

std::string describe_case(const Problem& problem, const Case& failure) {
  std::string text;
  if (const auto& loss = failure.loss) {
    text += fmt::format(", if rack {} is lost at {}", loss->rack,
                        format_span(to_seconds(loss->instant)));
  }
  const std::vector<std::uint64_t>& seeds = problem.spec->seeds;
  return seeds.size() > 1 ? fmt::format("{}, on seed {}", text, seeds[failure.seed]) : text;
}

std::vector<Shortfall::Group> groups_of(const Trial& trial) {
  std::map<std::pair<bool, std::optional<Reason>>, Shortfall::Group> by_reason;
  for (const JobId job : trial.violating_jobs) {
    const JobRecord& record = trial.run.result.jobs[job];
    const bool is_unschedulable = record.state == JobState::unschedulable;
    Shortfall::Group& group = by_reason[{is_unschedulable, record.blocked_by}];
    if (group.jobs == 0) group = {record.blocked_by, is_unschedulable};
    if (std::cmp_less(group.jobs++, kMaxNamed))
      group.first_names.push_back(trial.run.workload().jobs()[job].name);
  }
  std::vector<Shortfall::Group> groups;
  groups.reserve(by_reason.size());
  for (auto& [reason, group] : by_reason) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), &Shortfall::Group::jobs);
  return groups;
}

}  // namespace

std::int64_t Shortfall::jobs() const {
  std::int64_t sum = 0;
  for (const Group& group : groups) sum += group.jobs;
  return sum;
}

Shortfall shortfall_of(const Problem& problem, const Counts& counts, const Case& failure) {
  const Trial trial = run_trial(problem, counts, failure, Depth::whole);
  Shortfall shortfall{.short_of = trial.outcome.short_of, .is_futile = trial.outcome.is_futile};
  if (!trial.outcome.can_run) {
    shortfall.what = "it cannot be run: " + trial.error.substr(0, trial.error.find('\n'));
    return shortfall;
  }
  if (trial.missed) {
    shortfall.target = problem.targets[*trial.missed].key;
    shortfall.what = describe_miss(problem.targets[*trial.missed], trial.readings[*trial.missed]);
  } else {
    shortfall.target = "survive";
    shortfall.what = "evicted work is not placed again";
  }
  shortfall.what += describe_case(problem, failure);
  shortfall.groups = groups_of(trial);
  return shortfall;
}

std::string describe(const Shortfall::Group& group) {
  const std::vector<std::string_view> names(group.first_names.begin(), group.first_names.end());
  std::string cause = "over the limit without being held up";
  if (group.reason) {
    cause = group.is_unschedulable
                ? fmt::format("would not fit even the empty fleet ({})", name_of(*group.reason))
                : fmt::format("held up by {}", name_of(*group.reason));
  }
  const std::int64_t unnamed = group.jobs - std::ssize(names);
  return fmt::format("{} {}: {}{}", counted(group.jobs, "job"), cause, list_of(names),
                     unnamed > 0 ? fmt::format(" and {} more", format_count(unnamed)) : "");
}

std::string refusal(const Problem& problem, const Found& found, const Shortfall& shortfall) {
  const std::vector<Pool>& pools = problem.spec->pools;
  std::string text = fmt::format("{}\n  with {}: {}",
                                 found.is_exhaustive ? "no fleet meets the targets"
                                                     : "no fleet that was tried meets the targets",
                                 describe_fleet(pools, found.nearest), shortfall.what);
  for (const Shortfall::Group& group : shortfall.groups) text += "\n  " + describe(group);
  if (shortfall.is_futile) return text + "\n  no job waits there, so more nodes cannot help";
  for (std::size_t index = 0; index < pools.size(); ++index) {
    const Pool& pool = pools[index];
    if (!shortfall.short_of[index] || found.nearest[index] < pool.max) continue;
    text += fmt::format("\n  pool {} could take them, but {}", in_quotes(pool.type.pool),
                        pool.is_varied ? fmt::format("is at its max of {} in plan.vary", pool.max)
                                       : "is not in plan.vary");
  }
  return text;
}

std::string format_value(const Target& target, std::optional<double> value) {
  if (!value) return "n/a";
  if (std::isinf(*value)) return "unbounded";
  return target.is_time ? format_span(*value) : format_number(*value, 4);
}

std::string describe_fleet(std::span<const Pool> pools, const Counts& counts) {
  std::string text;
  for (std::size_t pool = 0; pool < pools.size(); ++pool) {
    text += fmt::format("{}{} {}", pool > 0 ? ", " : "", pools[pool].type.pool,
                        format_count(counts[pool]));
  }
  return text;
}

}  // namespace berth::plan
