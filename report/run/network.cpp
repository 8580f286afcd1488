// The share of pairs of instances that cross a rack or a pod.

#include <fmt/core.h>

#include "report/run/topics.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

std::string describe_size(const NetworkFigures& network) {
  return fmt::format("{} in {}", counted(network.racks, "rack"), counted(network.pods, "pod"));
}

}  // namespace

std::string topic_lines(const Run& /*run*/, const NetworkFigures& network) {
  std::string text = labelled_line("Network", describe_size(network));
  for (const PairKind& kind : kPairKinds) {
    const Crossings& pairs = network.*kind.crossings;
    if (pairs.mean_pairs == 0) continue;
    text += labelled_line("", fmt::format("of the pairs {}, {} cross a rack and {} a pod",
                                          kind.title, format_percent(pairs.share[Level::rack]),
                                          format_percent(pairs.share[Level::pod])));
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

}  // namespace berth
