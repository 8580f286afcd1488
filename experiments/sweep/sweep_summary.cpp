#include <algorithm>

#include "experiments/sweep/comparison.hpp"

namespace berth::sweep {
namespace {

void add_estimate(const Summary::Key& root, const Estimate& estimate) {
  root["mean"].set(estimate.mean);
  root["ci95"].set(estimate.margin);
}

void add_ranking(const Summary::Key& root, const Ranking& ranking, const Grouping& contenders) {
  root["metric"].set(ranking.metric.key);
  root["better"].set(std::string_view(ranking.metric.higher_is_better ? "higher" : "lower"));
  root["unpaired_runs"].set(ranking.unpaired_runs);
  for (std::size_t place = 0; place < ranking.standings.size(); ++place) {
    const Standing& standing = ranking.standings[place];
    const Summary::Key row = root["rows"][place];
    row["rank"].set(standing.rank);
    row["values"].set(Summary::Group{});
    for (const Value* value : contenders.values(standing.contender))
      row["values"][value->key].set(value->label);
    row["seeds"].set(standing.value.trials);
    add_estimate(row, standing.value);
    add_estimate(row["from_best"], standing.from_best);
    row["never_started"].set(standing.never_started);
    row["gpu_hours_served"].set(standing.gpu_hours);
    row["cost_per_hour"].set(standing.cost_per_hour);
  }
}

}  // namespace

Summary summarize(const Comparison& comparison) {
  const Records& records = comparison.records;
  const std::int64_t failed = failed_runs(records);
  Summary summary;
  summary["format"].set(kResultFormat);
  summary["runs"]["total"].set(std::ssize(records));
  summary["runs"]["finished"].set(std::ssize(records) - failed);
  summary["runs"]["failed"].set(failed);
  for (const Axis& axis : comparison.grid.axes)
    summary["axes"][axis.name].set(std::ssize(axis.steps));
  summary["caveats"].set(Summary::List{});
  summary["rankings"].set(Summary::List{});
  const std::vector<std::string> caveats = caveats_of(records);
  for (std::size_t at = 0; at < caveats.size(); ++at) summary["caveats"][at].set(caveats[at]);
  for (std::size_t at = 0; at < comparison.rankings().size(); ++at)
    add_ranking(summary["rankings"][at], comparison.rankings()[at], comparison.contenders);
  return summary;
}

}  // namespace berth::sweep
