#include "report/experiments/plan.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "report/run/run_report.hpp"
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

std::string describe_alternatives(const Plan& plan, const std::vector<Alternative>& all,
                                  bool by_load) {
  return listed(texts_of(all, [&](const Alternative& one) {
    return (by_load ? fmt::format("{}x", one.load) : one.policy) + ' ' +
           (one.counts ? format_cost(plan.bound.space.cost(*one.counts)) : "no fleet");
  }));
}

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string> pool_names(const Plan& plan) {
  return texts_of(plan.spec.pools, [](const Pool& pool) { return pool.type.pool; });
}

std::vector<std::string> held_up_cells(const std::optional<Shortfall>& shortfall) {
  if (!shortfall || shortfall->groups.empty()) return {"", "", ""};
  const Shortfall::Group& largest = shortfall->groups.front();
  return {format_count(shortfall->jobs()),
          std::string(largest.reason ? name_of(*largest.reason) : ""), largest.first_names.front()};
}

report::Section answer_section(const Plan& plan) {
  report::Table targets = targets_table(plan);
  targets.caption = "A job that is never served counts as waiting for ever. The period is " +
                    describe_period(plan.replay) + '.';
  return {"The fleet",
          fmt::format("No scheduler can meet the targets for less than {} per hour, by {}. {}.{}",
                      format_cost(plan.lower_bound()), describe_bound(plan), describe_search(plan),
                      plan.losses.empty() ? "" : " Also, " + describe_losses(plan) + "."),
          {fleet_table(plan), std::move(targets)}};
}

report::Section binding_section(const Plan& plan) {
  report::Table table{.title = "One node fewer",
                      .caption = "Each of these fleets was replayed to its end.",
                      .columns = {"Pool", "What binds", "Jobs held up", "Mostly by", "Such as"}};
  report::DotChart chart{.value = {"Peak allocation", "%", report::Scale::linear, 100},
                         .category_label = "Pool"};
  for (const Resource resource : kResources)
    chart.series.push_back(
        {.name = std::string(title_of(resource)), .colour = chart.series.size()});
  for (std::size_t pool = 0; pool < plan.counts.size(); ++pool) {
    table.rows.push_back(joined({{plan.spec.pools[pool].type.pool, describe_binding(plan, pool)},
                                 held_up_cells(plan.one_fewer[pool])}));
    if (plan.counts[pool] == 0) continue;
    chart.categories.push_back(plan.spec.pools[pool].type.pool);
    for (report::DotSeries& series : chart.series) {
      series.values.push_back(plan.uses[pool].peak[kResources[series.colour]].value_or(kNone) *
                              100);
      series.margins.push_back(kNone);
    }
  }
  return {"What binds in each pool",
          "",
          {std::move(table),
           report::Figure{"peak_use", "How full each pool gets",
                          "The peak of each resource, as a share of the pool's, on the first seed.",
                          std::move(chart)}}};
}

report::Section curve_section(const Plan& plan, const std::vector<CurvePoint>& curve) {
  const report::Axis cost{.label = "Cost per hour", .from_zero = false};
  report::LineChart waits{cost,
                          {"Wait", "s", report::Scale::log},
                          report::Curve::lines,
                          {{"mean", {}, 0}, {"p99", {}, 1}, {"max", {}, 2}}};
  report::LineChart misses{cost, {"Jobs"}, report::Curve::lines, {{"never started"}}};
  report::Table table{
      .title = "The fleets behind the curves",
      .columns = joined(
          {{"Cost per hour"}, pool_names(plan), stats_columns(), {"Never started", "Targets"}})};
  for (const auto& [counts, wait, never_started, meets] : curve) {
    const double x = plan.bound.space.cost(counts);
    if (wait.count > 0) {
      waits.series[0].points.push_back({x, wait.mean});
      waits.series[1].points.push_back({x, wait.p99});
      waits.series[2].points.push_back({x, wait.max});
    }
    misses.series[0].points.push_back({x, static_cast<double>(never_started)});
    table.rows.push_back(joined({{format_cost(x) + (counts == plan.counts ? " (the plan)" : "")},
                                 texts_of(counts, format_count),
                                 stats_cells(wait),
                                 {format_count(never_started), meets ? "met" : "missed"}}));
  }
  return {
      "Cost against delay",
      "The plan's varied pools, scaled together from 80% to 110%, on the first seed and with no "
      "rack lost. Another mix may do better at the same cost.",
      {report::Figure{"cost_against_wait", "Wait by cost",
                      "A job that is not served waits until it is cancelled, or else until the "
                      "longest of these runs ends.",
                      std::move(waits)},
       report::Figure{"cost_against_misses", "Jobs that never start, by cost", "",
                      std::move(misses)},
       std::move(table)}};
}

report::Section alternatives_section(const Plan& plan, const std::vector<Alternative>& all,
                                     bool by_load, const std::string& title,
                                     const std::string& introduction) {
  const std::string label = by_load ? "Load" : "Policy";
  report::BarChart chart{.value = {"Nodes"}, .category_label = label};
  for (std::string& name : pool_names(plan))
    chart.series.push_back({.name = std::move(name), .colour = chart.series.size()});
  report::Table table{
      .title = "Fleets",
      .columns =
          joined({{label}, pool_names(plan), {"Cost per hour", "Against the plan", "Bound"}})};
  for (const Alternative& alternative : all) {
    const std::string name = by_load ? fmt::format("{}×", alternative.load) : alternative.policy;
    if (!alternative.counts) {
      table.rows.push_back(joined(
          {{name}, std::vector<std::string>(plan.counts.size()), {"no fleet found", "", ""}}));
      if (!alternative.error.empty()) table.caption += name + ": " + alternative.error + ". ";
      continue;
    }
    const Counts& counts = *alternative.counts;
    const double cost = plan.bound.space.cost(counts);
    table.rows.push_back(
        joined({{name},
                texts_of(counts, format_count),
                {format_cost(cost),
                 plan.cost() > 0 ? fmt::format("{:+.1f}%", (cost / plan.cost() - 1) * 100) : "n/a",
                 format_cost(alternative.lower_bound.value_or(kNone))}}));
    chart.categories.push_back(name);
    for (std::size_t pool = 0; pool < counts.size(); ++pool)
      chart.series[pool].values.push_back(static_cast<double>(counts[pool]));
  }
  return {
      title,
      introduction,
      {report::Figure{by_load ? "nodes_by_load" : "nodes_by_policy", title, "", std::move(chart)},
       std::move(table)}};
}

}  // namespace

std::string plan_text(const Plan& plan) {
  const Run& run = plan.replay;
  std::string text =
      labelled_line("Workload", "{} of {}", counted(std::ssize(run.workload().jobs()), "job"),
                    describe_source(run.scenario.workload, *run.trace));
  if (const auto caveats = run.caveats(); !caveats.empty())
    text += labelled_line("Note", listed(caveats, ". "));
  text += labelled_line("Period", describe_period(run));
  text += '\n' + to_text(fleet_table(plan)) + '\n' + to_text(targets_table(plan)) + '\n';
  text += labelled_line("Cost", "{} per hour, for {} under {}", format_cost(plan.cost()),
                        counted(nodes_in(plan.counts), "node"), run.scenario.scheduler.placement);
  text +=
      labelled_line("Bound", "{}, from {}", format_cost(plan.lower_bound()), describe_bound(plan));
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

report::Page plan_report(const Plan& plan) {
  const Run& run = plan.replay;
  report::Page page{
      .title = "Capacity plan",
      .subtitle = fmt::format(
          "{} of {}, placed by {}", counted(std::ssize(run.workload().jobs()), "job"),
          describe_source(run.scenario.workload, *run.trace), run.scenario.scheduler.placement),
      .caveats = run.caveats(),
      .headlines = {{"Nodes", format_count(nodes_in(plan.counts)),
                     describe_fleet(plan.spec.pools, plan.counts)},
                    {"Cost per hour", format_cost(plan.cost()), "a node with no price costs 1"},
                    {"Lower bound", format_cost(plan.lower_bound()), "for any scheduler"},
                    {"Gap", format_gap(plan.gap()), "of the cost: the most that could be saved"}},
      .sections = {answer_section(plan), binding_section(plan)},
      .footer = footer("To replay this fleet: berth run scenario.yaml")};
  if (run.topics.rewrites) page.sections.push_back(topic_section(run, *run.topics.rewrites));
  if (const auto& studies = plan.studies) {
    page.sections.push_back(curve_section(plan, studies->curve));
    page.sections.push_back(alternatives_section(
        plan, studies->policies, false, "Nodes that each policy needs",
        "The same targets under other placement policies, with their default parameters."));
    if (!studies->loads.empty()) {
      page.sections.push_back(alternatives_section(
          plan, studies->loads, true, "Nodes as the load grows",
          "The same targets with more copies of each job; 1.3 copies a seeded 30% of them."));
    }
  }
  if (!plan.warnings.empty()) page.sections.push_back(with_warnings({"Details"}, plan.warnings));
  return page;
}

}  // namespace berth::plan
