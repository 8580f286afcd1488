#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "report/experiments/sweep.hpp"
#include "report/wording.hpp"

namespace berth::sweep {
namespace {

constexpr const char* kUnclear = " (unclear)";

std::string amount(double value, const Metric& metric, int digits) {
  return metric.unit == "s" ? format_span(value) : format_number(value * metric.scale, digits);
}

std::string difference(const Standing& standing, const Metric& metric) {
  const Estimate& gap = standing.from_best;
  if (!gap.mean) return "n/a";
  if (standing.rank == 1) return "-";
  std::string text = (*gap.mean < 0 ? "-" : "+") + amount(std::abs(*gap.mean), metric, 3);
  if (!gap.margin) return text;
  return fmt::format("{} ± {}{}", text, amount(*gap.margin, metric, 2),
                     std::abs(*gap.mean) > *gap.margin ? "" : kUnclear);
}

std::string mean_cell(std::optional<double> mean) { return mean ? format_number(*mean) : "n/a"; }

}  // namespace

std::string describe_axes(const Grid& grid) {
  std::string text;
  for (const Axis& axis : grid.axes)
    text += fmt::format("{}{} ({})", text.empty() ? "" : " × ", axis.name,
                        format_count(std::ssize(axis.steps)));
  return text;
}

std::string format_estimate(const Estimate& estimate, const Metric& metric) {
  if (!estimate.mean) return "n/a";
  const std::string mean = amount(*estimate.mean, metric, 4);
  return estimate.margin ? mean + " ± " + amount(*estimate.margin, metric, 2) : mean;
}

std::string describe_method(const Comparison& comparison) {
  const std::string over = comparison.settings.size() > 1
                               ? fmt::format("Means over {}. ", comparison.settings.title())
                               : "";
  if (comparison.seeds.size() == 1)
    return over + "There is one seed, so there are no confidence intervals; sweep `seed` for them.";
  return fmt::format("{}± is a 95% confidence interval over {}.", over,
                     counted(static_cast<std::int64_t>(comparison.seeds.size()), "seed"));
}

report::Table ranking_table(const Comparison& comparison, const Ranking& ranking,
                            std::size_t max_rows) {
  const Metric& metric = ranking.metric;
  const Grouping& contenders = comparison.contenders;
  report::Table table{.title = fmt::format("{}: {} is better", metric.title,
                                           metric.higher_is_better ? "higher" : "lower"),
                      .columns = {contenders.size() > 1 ? contenders.title() : "Runs", "Rank",
                                  metric.unit == "%" ? metric.title + " (%)" : metric.title,
                                  "From the best", "Never started", "GPU-hours"}};
  const bool costs_differ = std::ranges::any_of(ranking.standings, [&](const Standing& standing) {
    return standing.cost_per_hour != ranking.standings.front().cost_per_hour;
  });
  if (costs_differ) table.columns.emplace_back("Cost per hour");
  bool is_unclear = false;
  for (const Standing& standing :
       std::span(ranking.standings).first(std::min(max_rows, ranking.standings.size()))) {
    const std::string gap = difference(standing, metric);
    is_unclear |= gap.ends_with(kUnclear);
    table.rows.push_back({contenders.size() > 1 ? contenders.name(standing.contender) : "all",
                          standing.rank ? format_count(*standing.rank) : "n/a",
                          format_estimate(standing.value, metric), gap,
                          mean_cell(standing.never_started),
                          comparison.top_load() ? "n/a" : mean_cell(standing.gpu_hours)});
    if (costs_differ) table.rows.back().push_back(mean_cell(standing.cost_per_hour));
  }
  std::vector<std::string> notes;
  if (is_unclear)
    notes.emplace_back("A difference is unclear if its interval, paired by seed, holds 0.");
  if (ranking.unpaired_runs > 0) {
    notes.push_back(
        fmt::format("Leaves out {} for which another row has no figure to compare with.",
                    counted(ranking.unpaired_runs, "run")));
  }
  if (ranking.standings.size() > max_rows)
    notes.push_back(fmt::format("The best {} of {}; summary.json has all.", max_rows,
                                ranking.standings.size()));
  table.caption = fmt::format("{}", fmt::join(notes, " "));
  return table;
}

std::string sweep_text(const Request& request, const Outcome& outcome) {
  constexpr std::size_t kMaxShown = 12;
  const auto count = [](std::size_t runs) { return static_cast<std::int64_t>(runs); };
  const auto runs_line = [&](const std::string& runs) {
    return labelled_line("Runs", fmt::format("{}: {} done now, {} reused", runs,
                                             format_count(count(outcome.progress.done)),
                                             format_count(count(outcome.progress.reused))));
  };
  if (!outcome.comparison) {
    return runs_line(fmt::format("shard {} has {} of {}", request.shard.name(),
                                 outcome.progress.total,
                                 counted(count(outcome.grid.size()), "run"))) +
           labelled_line("Next",
                         fmt::format("{} still lacks {}; the last shard to end there writes the "
                                     "results, or else --merge does",
                                     request.out.string(), counted(count(outcome.missing), "run")));
  }
  const Comparison& comparison = *outcome.comparison;
  std::string text = labelled_line("Sweep", describe_axes(outcome.grid));
  if (const std::vector<std::string> caveats = caveats_of(outcome.records); !caveats.empty())
    text += labelled_line("Caveats", fmt::format("{}", fmt::join(caveats, "; ")));
  text += runs_line(format_count(std::ssize(outcome.records)));
  if (comparison.rankings().empty()) return text;
  return text + '\n' +
         to_text(ranking_table(comparison, comparison.rankings().front(), kMaxShown)) +
         printable(describe_method(comparison)) + "\n\n";
}

}  // namespace berth::sweep
