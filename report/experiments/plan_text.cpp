#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/experiments/plan.hpp"
#include "report/run/topics.hpp"
#include "report/wording.hpp"
#include "run/inputs.hpp"

namespace berth::plan {
namespace {

std::string describe_limits(const Target& target) {
  if (target.min && target.max)
    return format_value(target, target.min) + " to " + format_value(target, target.max);
  return target.min ? "at least " + format_value(target, target.min)
                    : "at most " + format_value(target, target.max);
}

// From the least to the most over the seeds.
std::string describe_values(const Plan& plan, std::size_t target) {
  std::vector<double> values;
  for (const std::vector<Reading>& readings : plan.readings) {
    if (const auto& value = readings[target].value) values.push_back(*value);
  }
  if (values.empty()) return "no jobs";
  const auto [least, most] = std::ranges::minmax(values);
  const std::string low = format_value(plan.targets[target], least);
  const std::string high = format_value(plan.targets[target], most);
  return low == high ? low : low + " to " + high;
}

std::string describe_alternatives(const Plan& plan, const std::vector<Alternative>& all,
                                  bool by_load) {
  std::string text;
  for (const Alternative& alternative : all) {
    text += fmt::format(
        "{}{} {}", text.empty() ? "" : ", ",
        by_load ? fmt::format("{}x", alternative.load) : alternative.policy,
        alternative.counts ? format_cost(plan.bound.space.cost(*alternative.counts)) : "no fleet");
  }
  return text;
}

}  // namespace

std::string format_cost(double cost) { return format_number(cost, 7); }

std::string format_gap(double gap) { return gap > 0 ? format_number(gap * 100, 2) + "%" : "0%"; }

std::string describe_bound(const Plan& plan) {
  switch (plan.bound.method) {
    case BoundMethod::configuration_lp:
      return "the configuration LP at the busiest instants";
    case BoundMethod::totals:
      return "the total demand at the busiest times";
    case BoundMethod::trivial:
      break;
  }
  return "the pools' minima and a node for each kind of job only";
}

std::string describe_search(const Plan& plan) {
  return fmt::format("{} tried; {}", counted(static_cast<std::int64_t>(plan.fleets_tried), "fleet"),
                     plan.is_exhaustive
                         ? "every cheaper one fails or is below the bound"
                         : "a cheaper one above the bound may exist, and plan.effort tries more");
}

std::string describe_losses(const Plan& plan) {
  return fmt::format(
      "the targets hold, and all evicted work is placed again, in each of {} that lose one rack",
      counted(std::ssize(plan.losses), "run"));
}

std::string describe_binding(const Plan& plan, std::size_t pool) {
  const std::optional<Shortfall>& shortfall = plan.one_fewer[pool];
  if (!plan.spec.pools[pool].is_varied) return "not varied";
  if (plan.counts[pool] == 0) return "not used";
  if (!shortfall) return nodes_in(plan.counts) == 1 ? "the only node" : "at its min in plan.vary";
  return "with one node fewer, " + shortfall->what;
}

report::Table fleet_table(const Plan& plan) {
  report::Table table{.title = "Nodes",
                      .columns = {"Pool", "Nodes", "Price", "Cost per hour", "Fullest resource"}};
  for (std::size_t index = 0; index < plan.counts.size(); ++index) {
    const Pool& pool = plan.spec.pools[index];
    const PoolUse& use = plan.uses[index];
    table.rows.push_back(
        {pool.type.pool, format_count(plan.counts[index]), format_cost(pool.price()),
         format_cost(pool.price() * static_cast<double>(plan.counts[index])),
         use.fullest ? fmt::format("{} {}", title_of(*use.fullest),
                                   format_percent(use.peak[*use.fullest].value_or(0)))
                     : "none"});
  }
  return table;
}

report::Table targets_table(const Plan& plan) {
  const std::size_t seeds = plan.spec.seeds.size();
  report::Table table{
      .title = "Targets",
      .columns = {"Target", "Limit",
                  seeds > 1 ? fmt::format("Replayed on {} seeds", seeds) : "Replayed"}};
  for (std::size_t index = 0; index < plan.targets.size(); ++index) {
    const Target& target = plan.targets[index];
    table.rows.push_back({target.key, describe_limits(target), describe_values(plan, index)});
  }
  return table;
}

std::string plan_text(const Plan& plan) {
  const Run& run = plan.replay;
  std::string text =
      labelled_line("Workload", fmt::format("{} of {}", counted(run.figures.all.total, "job"),
                                            describe_source(run.scenario.workload, *run.trace)));
  if (const auto caveats = run.caveats(); !caveats.empty())
    text += labelled_line("Note", fmt::format("{}", fmt::join(caveats, ". ")));
  text += '\n' + to_text(fleet_table(plan)) + '\n' + to_text(targets_table(plan)) + '\n';
  text +=
      labelled_line("Cost", fmt::format("{} per hour, for {} under {}", format_cost(plan.cost()),
                                        counted(nodes_in(plan.counts), "node"),
                                        run.scenario.scheduler.placement));
  text += labelled_line(
      "Bound", fmt::format("{}, from {}", format_cost(plan.lower_bound()), describe_bound(plan)));
  text += labelled_line("Gap", format_gap(plan.gap()));
  text += labelled_line("Search", describe_search(plan));
  if (!plan.losses.empty()) text += labelled_line("Racks", describe_losses(plan));
  std::string_view label = "Binding";
  for (std::size_t pool = 0; pool < plan.counts.size(); ++pool) {
    if (!plan.spec.pools[pool].is_varied || plan.counts[pool] == 0) continue;
    text +=
        labelled_line(label, plan.spec.pools[pool].type.pool + ": " + describe_binding(plan, pool));
    label = "";
    if (const auto& shortfall = plan.one_fewer[pool]; shortfall && !shortfall->groups.empty())
      text += labelled_line("", "  " + describe(shortfall->groups.front()));
  }
  if (run.topics.rewrites) text += topic_lines(run, *run.topics.rewrites);
  if (!plan.studies) return text;
  text += labelled_line("By policy", describe_alternatives(plan, plan.studies->policies, false));
  if (!plan.studies->loads.empty())
    text += labelled_line("By load", describe_alternatives(plan, plan.studies->loads, true));
  return text;
}

}  // namespace berth::plan
