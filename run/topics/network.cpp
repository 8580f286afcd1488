// The share of pairs of instances that cross a rack or a pod.
#include <array>

#include <fmt/core.h>

#include "experiments/wording.hpp"
#include "report/charts/format.hpp"
#include "run/topics/topics.hpp"

namespace berth {
namespace {

struct PairKind {
  std::string_view key;
  std::string_view title;
  Crossings NetworkFigures::* crossings;
};

constexpr std::array kPairKinds{
    PairKind{"role_pairs", "between roles", &NetworkFigures::between_roles},
    PairKind{"gang_pairs", "within gangs", &NetworkFigures::within_gangs}};

NetworkFigures network_of(const Run& run) { return run.topics.network.value_or(NetworkFigures{}); }

std::string describe_size(const NetworkFigures& network) {
  return fmt::format("{} in {}", counted(network.racks, "rack"), counted(network.pods, "pod"));
}

void add_network_summary(const Run& run, Summary& summary) {
  const NetworkFigures network = network_of(run);
  const Summary::Key root = summary["network"];
  root["racks"].set(network.racks);
  root["pods"].set(network.pods);
  for (const PairKind& kind : kPairKinds) {
    const Crossings& pairs = network.*kind.crossings;
    root[kind.key]["mean"].set(pairs.mean_pairs);
    for (const Level level : kLevels) {
      root[kind.key][fmt::format("cross_{}", name_of(level))].set(
          pairs.mean_pairs > 0 ? std::optional(pairs.share[level]) : std::nullopt);
    }
  }
}

std::string network_lines(const Run& run) {
  const NetworkFigures network = network_of(run);
  std::string text = labelled_line("Network", describe_size(network));
  for (const PairKind& kind : kPairKinds) {
    const Crossings& pairs = network.*kind.crossings;
    if (pairs.mean_pairs == 0) continue;
    text +=
        labelled_line("", fmt::format("of the pairs {}, {} cross a rack and {} a pod", kind.title,
                                      report::format_percent(pairs.share[Level::rack]),
                                      report::format_percent(pairs.share[Level::pod])));
  }
  return text;
}

report::Section network_section(const Run& run) {
  const NetworkFigures network = network_of(run);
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
        std::vector{std::string(kind.title), report::format_number(pairs.mean_pairs)});
    for (const Level level : kLevels)
      row.push_back(pairs.mean_pairs > 0 ? report::format_percent(pairs.share[level]) : "n/a");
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

}  // namespace

Topic network_topic() {
  return {[](const Run& run) { return run.topics.network.has_value(); }, add_network_summary,
          network_lines, network_section};
}

}  // namespace berth
