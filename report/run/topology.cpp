// Where instances lie: the pairs that cross a rack or a pod, and the most that one failure loses.
#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "report/run/run_report.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

std::string describe_size(const NetworkFigures& network) {
  return fmt::format("{} in {}", counted(network.racks, "rack"), counted(network.pods, "pod"));
}

std::span<const LossScope> scopes_of(const Run& run) {
  return std::span(kLossScopes).first(run.topics.network ? 2 : 1);
}

}  // namespace

std::string topic_lines(const Run& /*run*/, const NetworkFigures& network) {
  std::string text = labelled_line("Network", describe_size(network));
  for (const PairKind& kind : kPairKinds) {
    const Crossings& pairs = network.*kind.crossings;
    if (pairs.mean_pairs == 0) continue;
    text += labelled_line("", "of the pairs {}, {} cross a rack and {} a pod", kind.title,
                          format_percent(pairs.share[Level::rack]),
                          format_percent(pairs.share[Level::pod]));
  }
  return text;
}

report::Section topic_section(const Run& /*run*/, const NetworkFigures& network) {
  report::BarChart chart{
      {.label = "Pairs", .unit = "%", .max = 100},
      "Kind",
      {},
      {{"Same node", {}, 2}, {"Same rack", {}, 0}, {"Same pod", {}, 4}, {"Across pods", {}, 1}}};
  report::Table table{
      .title = "Crossings",
      .columns = {"Kind", "Pairs, on average", "Cross a node", "Cross a rack", "Cross a pod"}};
  for (const PairKind& kind : kPairKinds) {
    const Crossings& pairs = network.*kind.crossings;
    auto& row = table.rows.emplace_back(
        std::vector{std::string(kind.title), format_number(pairs.mean_pairs)});
    for (const Level level : kLevels)
      row.push_back(pairs.mean_pairs > 0 ? format_percent(pairs.share[level]) : "n/a");
    if (pairs.mean_pairs == 0) continue;

    chart.categories.emplace_back(kind.title);
    const auto [node, rack, pod] = pairs.share.values;
    for (std::size_t at = 0; const double share : {1 - node, node - rack, rack - pod, pod})
      chart.series[at++].values.push_back(100 * share);
  }
  return {"Network",
          describe_size(network) +
              ". A pair is two instances of one app in different roles, or two of one job. It "
              "counts for as long as both run.",
          {report::Figure{"crossings", "How near pairs of instances are", "", std::move(chart),
                          "No app had two roles, and no gang ran"},
           std::move(table)}};
}

std::string topic_lines(const Run& run, const std::vector<Exposure>& apps) {
  if (apps.empty()) return {};
  std::string text;
  for (const LossScope& scope : scopes_of(run)) {
    const Exposure& by_count = most_exposed(apps, scope, &Loss::instances);
    const Exposure& by_share = most_exposed(apps, scope, &Loss::share);
    text += labelled_line(
        text.empty() ? "Worst loss" : "", "with one {}: {} of {}; {} of {}", scope.name,
        counted((by_count.*scope.loss).instances, "instance"), run.workload().apps[by_count.app],
        format_percent((by_share.*scope.loss).share), run.workload().apps[by_share.app]);
  }
  return text;
}

report::Section topic_section(const Run& run, const std::vector<Exposure>& apps) {
  constexpr std::size_t kMaxRows = 15;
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
  for (const Exposure& app : at_most(kMaxRows, shown)) {
    std::vector row{run.workload().apps[app.app], format_count(app.peak_instances)};
    for (const LossScope& scope : scopes) {
      const Loss& loss = app.*scope.loss;
      row = joined({row,
                    {format_count(loss.instances), format_percent(loss.share),
                     format_percent(loss.mean_share)}});
    }
    table.rows.push_back(std::move(row));
  }
  return {"Worst loss from one failure",
          "The most that an app ever had in one place. Any app has all its instances in one place "
          "while it has only one, so the mean share, over the time in which it ran, is given too.",
          {std::move(table)}};
}

}  // namespace berth
