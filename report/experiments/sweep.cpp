#include "report/experiments/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/wording.hpp"
#include "run/estimates.hpp"

namespace berth::sweep {
namespace {

constexpr const char* kUnclear = " (unclear)";

std::string amount(double value, const Metric& metric, int digits) {
  return metric.unit == "s" ? format_span(value) : format_number(value * metric.scale, digits);
}

// "scheduler.placement (4) × seed (5)"
std::string describe_axes(const Grid& grid) {
  const auto text_of = [](const Axis& axis) {
    return fmt::format("{} ({})", axis.name, format_count(std::ssize(axis.steps)));
  };
  return listed(texts_of(grid.axes, text_of), " × ");
}

// "12.5 s ± 1.2 s"
std::string format_estimate(const Estimate& estimate, const Metric& metric) {
  if (!estimate.mean) return "n/a";
  const std::string mean = amount(*estimate.mean, metric, 4);
  return estimate.margin ? mean + " ± " + amount(*estimate.margin, metric, 2) : mean;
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

std::string marked_name(const Grouping& contenders, const Standing& standing) {
  const std::string name = contenders.size() > 1 ? contenders.name(standing.contender) : "all";
  return standing.knew_durations ? fmt::format("{} ({})", name, kRealDurations) : name;
}

std::string describe_seeds(const Comparison& comparison) {
  if (comparison.seeds.size() == 1) return "too few for confidence intervals";
  return comparison.has_intervals() ? "each is one trial" : "they change nothing";
}

std::string describe_sweep_period(const Comparison& comparison) {
  const std::optional<Period> period = comparison.period();
  if (!period) return "each workload's own, which runs.csv gives";
  return fmt::format("{} to {}", format_span(to_seconds(period->from)),
                     format_span(to_seconds(period->to)));
}

constexpr std::size_t kMaxRows = 100;

std::vector<report::Headline> headlines(const Comparison& comparison) {
  const std::int64_t failed = failed_runs(comparison.records);
  std::vector<report::Headline> all{
      {"Runs", format_count(std::ssize(comparison.records)),
       failed > 0 ? format_count(failed) + " failed" : "none failed"},
      {"Seeds", format_count(static_cast<std::int64_t>(comparison.seeds.size())),
       describe_seeds(comparison)}};
  if (comparison.rankings().empty() || comparison.contenders.size() == 1) return all;
  const Metric& metric = comparison.rankings().front().metric;
  const std::vector<Standing>& standings = comparison.rankings().front().standings;
  const Standing& best = standings.front();
  if (!best.rank) return all;
  const auto tied = std::ranges::count(standings, best.rank, &Standing::rank);
  all.push_back(
      {"Ranked first",
       tied > 1 ? fmt::format("{} are level", tied) : marked_name(comparison.contenders, best),
       "by " + metric.key});
  all.push_back({metric.title,
                 format_estimate({1, best.value.mean}, metric) + (metric.unit == "%" ? "%" : ""),
                 fmt::format("of the first, with {} jobs never started",
                             format_number(best.never_started.value_or(0)))});
  return all;
}

report::Section rankings(const Comparison& comparison) {
  report::Section section{comparison.ranks_policies() ? "Policies ranked" : "Settings ranked",
                          describe_method(comparison) +
                              " A difference from the best is taken within each seed, which "
                              "cancels what the seed does to "
                              "both. Never started and GPU-hours are means for one run."};
  if (!comparison.top_load())
    section.introduction +=
        " The period of means over time is " + describe_sweep_period(comparison) + '.';
  std::vector<std::string> level;
  for (const Ranking& ranking : comparison.rankings()) {
    if (section.items.empty() || ranking.tells_apart() || comparison.contenders.size() == 1) {
      section.items.emplace_back(ranking_table(comparison, ranking, kMaxRows));
    } else {
      level.push_back(ranking.metric.key);
    }
  }
  if (!level.empty()) section.introduction += fmt::format(" All are level in {}.", listed(level));
  return section;
}

report::Section along_axis(const Comparison& comparison, std::size_t axis) {
  report::Section section{"By " + comparison.grid.axes[axis].name};
  for (const Metric& metric : comparison.metrics())
    section.items.emplace_back(metric_against_axis(comparison, metric, axis));
  return section;
}

report::Table notice_table(std::string title, const std::vector<Notice>& notices,
                           const Grid& grid) {
  report::Table table{.title = std::move(title), .columns = {"Message", "Runs", "First run"}};
  for (const Notice& notice : at_most(kMaxRows, notices)) {
    std::string text = notice.text + (notice.varies ? " (this or the like)" : "");
    std::ranges::replace(text, '\n', ' ');
    table.rows.push_back({std::move(text), format_count(static_cast<std::int64_t>(notice.runs)),
                          grid.describe(notice.first_run)});
  }
  if (notices.size() > kMaxRows)
    table.caption = fmt::format("The first {} of {}.", kMaxRows, notices.size());
  return table;
}

}  // namespace

std::string describe_method(const Comparison& comparison) {
  const std::string over = comparison.settings.size() > 1
                               ? fmt::format("Means over {}. ", comparison.settings.title())
                               : "";
  if (comparison.seeds.size() == 1)
    return over + "There is one seed, so there are no confidence intervals; sweep `seed` for them.";
  if (!comparison.has_intervals())
    return over + "The seeds change nothing, so there are no confidence intervals.";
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
  for (const Standing& standing : at_most(max_rows, ranking.standings)) {
    const std::string gap = difference(standing, metric);
    is_unclear |= gap.ends_with(kUnclear);
    table.rows.push_back(
        {marked_name(contenders, standing), standing.rank ? format_count(*standing.rank) : "n/a",
         format_estimate(standing.value, metric), gap, number_text(standing.never_started),
         comparison.top_load() ? "n/a" : number_text(standing.gpu_hours)});
    if (costs_differ) table.rows.back().push_back(number_text(standing.cost_per_hour));
  }
  std::vector<std::string> notes;
  if (ranking.puts_service_first)
    notes.emplace_back("A row that leaves more jobs unserved ranks lower, whatever its figure.");
  if (const auto horizon = comparison.horizon();
      horizon && metric.unit == "s" &&
      std::ranges::any_of(ranking.standings,
                          [](const Standing& one) { return one.unserved > 0; })) {
    notes.push_back(fmt::format(
        "A job that is not served counts as waiting until it is cancelled, or else until the "
        "longest run ends, at {}.",
        format_span(to_seconds(*horizon))));
  }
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
  table.caption = listed(notes, " ");
  return table;
}

std::string sweep_text(const Request& request, const Outcome& outcome) {
  constexpr std::size_t kMaxShown = 12;
  const auto count = [](std::size_t runs) { return static_cast<std::int64_t>(runs); };
  const auto runs_line = [&](const std::string& runs) {
    return labelled_line("Runs", "{}: {} done now, {} reused", runs,
                         format_count(count(outcome.progress.done)),
                         format_count(count(outcome.progress.reused)));
  };
  if (!outcome.comparison) {
    return runs_line(fmt::format("shard {} has {} of {}", outcome.shard.name(),
                                 outcome.progress.total,
                                 counted(count(outcome.grid.size()), "run"))) +
           labelled_line("Next",
                         "{} still lacks {}{}; the last shard to end there writes the "
                         "results, or else --merge does",
                         request.out.string(), counted(count(outcome.missing), "run"),
                         outcome.missing_tasks.empty() ? "" : ", of " + outcome.missing_tasks);
  }
  const Comparison& comparison = *outcome.comparison;
  std::string text = labelled_line("Sweep", describe_axes(outcome.grid));
  if (const std::vector<std::string> caveats = caveats_of(outcome.records); !caveats.empty())
    text += labelled_line("Caveats", listed(caveats, "; "));
  text += runs_line(format_count(std::ssize(outcome.records)));
  if (comparison.rankings().empty()) return text;
  if (!comparison.top_load()) text += labelled_line("Period", describe_sweep_period(comparison));
  return text + '\n' +
         to_text(ranking_table(comparison, comparison.rankings().front(), kMaxShown)) +
         printable(describe_method(comparison)) + "\n\n";
}

report::Page sweep_report(const Comparison& comparison) {
  const Grid& grid = comparison.grid;
  report::Page page{.title = "Sweep of " + counted(std::ssize(comparison.records), "run"),
                    .subtitle = describe_axes(grid),
                    .caveats = caveats_of(comparison.records),
                    .headlines = headlines(comparison),
                    .footer = footer("To run this again: berth sweep scenario.yaml")};
  if (const auto errors = errors_of(comparison.records); !errors.empty())
    page.sections.push_back({"Failed runs", "", {notice_table("Errors", errors, grid)}});
  if (!comparison.rankings().empty()) {
    page.sections.push_back(rankings(comparison));
    if (const auto load = comparison.top_load()) {
      page.sections.push_back(inflation_section(comparison, *load));
      if (const auto table = beside_published_means(grid, comparison.records))
        page.sections.back().items.emplace_back(*table);
    }
    for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
      if (grid.axes[axis].steps.size() > 1) page.sections.push_back(along_axis(comparison, axis));
    }
  }
  if (const auto warnings = warnings_of(comparison.records); !warnings.empty())
    page.sections.push_back({"Details", "", {notice_table("Warnings", warnings, grid)}});
  return page;
}

Files report_files(const Comparison& comparison) {
  Files files;
  for (auto& [path, content] : report::render(sweep_report(comparison)))
    files.emplace_back(std::move(path), std::move(content));
  return files;
}

}  // namespace berth::sweep
