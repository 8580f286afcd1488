// The most that each app could have lost with one node or one rack.
#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "report/run/topics.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

std::span<const LossScope> scopes_of(const Run& run) {
  return std::span(kLossScopes).first(run.topics.network ? 2 : 1);
}

}  // namespace

std::string topic_lines(const Run& run, const std::vector<Exposure>& apps) {
  if (apps.empty()) return {};
  std::string text;
  for (const LossScope& scope : scopes_of(run)) {
    const Exposure& by_count = most_exposed(apps, scope, &Loss::instances);
    const Exposure& by_share = most_exposed(apps, scope, &Loss::share);
    text += labelled_line(
        text.empty() ? "Worst loss" : "",
        fmt::format("with one {}: {} of {}; {} of {}", scope.name,
                    counted((by_count.*scope.loss).instances, "instance"),
                    run.workload().apps[by_count.app], format_percent((by_share.*scope.loss).share),
                    run.workload().apps[by_share.app]));
  }
  return text;
}

report::Section topic_section(const Run& run, const std::vector<Exposure>& apps) {
  constexpr std::size_t kMaxRows = 15;
  report::Section section{"Worst loss from one failure",
                          "The most that an app ever had in one place. Any app has all its "
                          "instances in one place while it has only one, so the mean share, over "
                          "the time in which it ran, is given too."};
  const std::span<const LossScope> scopes = scopes_of(run);
  std::vector shown = apps;
  std::ranges::stable_sort(shown, std::greater(), [&](const Exposure& app) {
    return (app.*scopes.back().loss).instances;
  });
  report::Table table{.title = "Apps, the most exposed first",
                      .caption = apps.empty() ? "No job that ran has an app."
                                              : fmt::format("{} of {}; apps.csv has all.",
                                                            std::min(apps.size(), kMaxRows),
                                                            counted(std::ssize(apps), "app")),
                      .columns = {"App", "Peak instances"}};
  for (const LossScope& scope : scopes) {
    table.columns =
        joined({table.columns,
                {fmt::format("Most in one {}", scope.name), "Largest share", "Mean share"}});
  }
  shown.resize(std::min(apps.size(), kMaxRows));
  for (const Exposure& app : shown) {
    std::vector row{run.workload().apps[app.app], format_count(app.peak_instances)};
    for (const LossScope& scope : scopes) {
      const Loss& loss = app.*scope.loss;
      row = joined({row,
                    {format_count(loss.instances), format_percent(loss.share),
                     format_percent(loss.mean_share)}});
    }
    table.rows.push_back(std::move(row));
  }
  section.items.emplace_back(std::move(table));
  return section;
}

}  // namespace berth
