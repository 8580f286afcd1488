#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/version.hpp"
#include "report/experiments/published_means.hpp"
#include "report/experiments/sweep.hpp"
#include "report/experiments/sweep_figures.hpp"
#include "report/wording.hpp"

namespace berth::sweep {
namespace {

constexpr std::size_t kMaxRows = 100;

std::vector<report::Headline> headlines(const Comparison& comparison) {
  const std::int64_t failed = failed_runs(comparison.records);
  std::vector<report::Headline> all{
      {"Runs", format_count(std::ssize(comparison.records)),
       failed > 0 ? format_count(failed) + " failed" : "none failed"},
      {"Seeds", format_count(static_cast<std::int64_t>(comparison.seeds.size())),
       comparison.seeds.size() > 1 ? "each is one trial" : "too few for confidence intervals"}};
  if (comparison.rankings().empty() || comparison.contenders.size() == 1) return all;
  const auto& [metric, standings, unpaired] = comparison.rankings().front();
  const Standing& best = standings.front();
  if (!best.rank) return all;
  const auto tied = std::ranges::count(standings, best.rank, &Standing::rank);
  all.push_back(
      {"Ranked first",
       tied > 1 ? fmt::format("{} are level", tied) : comparison.contenders.name(best.contender),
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
                              "both. Never started and GPU-hours are means for one run: a row can "
                              "wait less by serving less."};
  std::string level;
  for (const Ranking& ranking : comparison.rankings()) {
    if (section.items.empty() || ranking.tells_apart() || comparison.contenders.size() == 1) {
      section.items.emplace_back(ranking_table(comparison, ranking, kMaxRows));
    } else {
      level += (level.empty() ? "" : ", ") + ranking.metric.key;
    }
  }
  if (!level.empty()) section.introduction += fmt::format(" All are level in {}.", level);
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
  for (const Notice& notice : std::span(notices).first(std::min(notices.size(), kMaxRows))) {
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

report::Page sweep_report(const Comparison& comparison) {
  const Grid& grid = comparison.grid;
  report::Page page{
      .title = "Sweep of " + counted(std::ssize(comparison.records), "run"),
      .subtitle = describe_axes(grid),
      .caveats = caveats_of(comparison.records),
      .headlines = headlines(comparison),
      .footer = fmt::format("berth {}. To run this again: berth sweep scenario.yaml", version())};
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
