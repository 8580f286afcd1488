#include <limits>
#include <utility>

#include <fmt/core.h>

#include "base/version.hpp"
#include "report/experiments/plan.hpp"
#include "report/run/topics.hpp"
#include "report/wording.hpp"
#include "run/inputs.hpp"

namespace berth::plan {
namespace {

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string> pool_names(const Plan& plan) {
  std::vector<std::string> names;
  names.reserve(plan.spec.pools.size());
  for (const Pool& pool : plan.spec.pools) names.push_back(pool.type.pool);
  return names;
}

std::vector<std::string> count_cells(const Counts& counts) {
  std::vector<std::string> cells;
  cells.reserve(counts.size());
  for (const std::int64_t count : counts) cells.push_back(format_count(count));
  return cells;
}

std::vector<std::string> held_up_cells(const std::optional<Shortfall>& shortfall) {
  if (!shortfall || shortfall->groups.empty()) return {"", "", ""};
  const Shortfall::Group& largest = shortfall->groups.front();
  return {format_count(shortfall->jobs()),
          std::string(largest.reason ? name_of(*largest.reason) : ""), largest.first_names.front()};
}

report::Section answer_section(const Plan& plan) {
  report::Table targets = targets_table(plan);
  targets.caption = "A job that is never served counts as waiting for ever.";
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
                                 count_cells(counts),
                                 stats_cells(wait),
                                 {format_count(never_started), meets ? "met" : "missed"}}));
  }
  return {
      "Cost against delay",
      "The plan's varied pools, scaled together from 80% to 110%, on the first seed and with no "
      "rack lost. Another mix may do better at the same cost.",
      {report::Figure{"cost_against_wait", "Wait by cost", "Of the jobs that started.",
                      std::move(waits)},
       report::Figure{"cost_against_misses", "Jobs that never start, by cost",
                      "The waits leave these out.", std::move(misses)},
       std::move(table)}};
}

struct Comparison {
  std::string id;
  std::string label;
  std::string title;
  std::string introduction;
  std::string (*name)(const Alternative&);
};

report::Section alternatives_section(const Plan& plan, const std::vector<Alternative>& all,
                                     const Comparison& comparison) {
  report::BarChart chart{.value = {"Nodes"}, .category_label = comparison.label};
  for (std::string& name : pool_names(plan))
    chart.series.push_back({.name = std::move(name), .colour = chart.series.size()});
  report::Table table{
      .title = "Fleets",
      .columns = joined(
          {{comparison.label}, pool_names(plan), {"Cost per hour", "Against the plan", "Bound"}})};
  for (const Alternative& alternative : all) {
    const std::string name = comparison.name(alternative);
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
                count_cells(counts),
                {format_cost(cost),
                 plan.cost() > 0 ? fmt::format("{:+.1f}%", (cost / plan.cost() - 1) * 100) : "n/a",
                 format_cost(alternative.lower_bound.value_or(kNone))}}));
    chart.categories.push_back(name);
    for (std::size_t pool = 0; pool < counts.size(); ++pool)
      chart.series[pool].values.push_back(static_cast<double>(counts[pool]));
  }
  return {
      comparison.title,
      comparison.introduction,
      {report::Figure{comparison.id, comparison.title, "", std::move(chart)}, std::move(table)}};
}

}  // namespace

report::Page plan_report(const Plan& plan) {
  const Run& run = plan.replay;
  report::Page page{
      .title = "Capacity plan",
      .subtitle = fmt::format("{} of {}, placed by {}", counted(run.figures.all.total, "job"),
                              describe_source(run.scenario.workload, *run.trace),
                              run.scenario.scheduler.placement),
      .caveats = run.caveats(),
      .headlines = {{"Nodes", format_count(nodes_in(plan.counts)),
                     describe_fleet(plan.spec.pools, plan.counts)},
                    {"Cost per hour", format_cost(plan.cost()), "a node with no price costs 1"},
                    {"Lower bound", format_cost(plan.lower_bound()), "for any scheduler"},
                    {"Gap", format_gap(plan.gap()), "of the cost: the most that could be saved"}},
      .sections = {answer_section(plan), binding_section(plan)},
      .footer = fmt::format("berth {}. To replay this fleet: berth run scenario.yaml", version())};
  if (run.topics.rewrites) page.sections.push_back(topic_section(run, *run.topics.rewrites));
  if (const auto& studies = plan.studies) {
    page.sections.push_back(curve_section(plan, studies->curve));
    page.sections.push_back(alternatives_section(
        plan, studies->policies,
        {"nodes_by_policy", "Policy", "Nodes that each policy needs",
         "The same targets under other placement policies, with their default parameters.",
         [](const Alternative& alternative) { return alternative.policy; }}));
    if (!studies->loads.empty()) {
      page.sections.push_back(alternatives_section(
          plan, studies->loads,
          {"nodes_by_load", "Load", "Nodes as the load grows",
           "The same targets with more copies of each job; 1.3 copies a seeded 30% of them.",
           [](const Alternative& alternative) { return fmt::format("{}×", alternative.load); }}));
    }
  }
  if (!plan.warnings.empty())
    page.sections.push_back({"Details", "", {warnings_table(plan.warnings)}});
  return page;
}

}  // namespace berth::plan
