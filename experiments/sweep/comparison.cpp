#include "experiments/sweep/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "run/estimates.hpp"

namespace berth::sweep {
namespace {

constexpr const char* kCostPerHour = "cluster.cost_per_hour";
constexpr const char* kUnserved = "jobs.unserved";
constexpr const char* kForeknown = "scheduler.foreknown_jobs";
constexpr const char* kPeriodFrom = "period.from";
constexpr const char* kPeriodTo = "period.to";

std::vector<Metric> replay_metrics() {
  return {
      {"wait.mean", "Mean wait", "s"},
      {"wait.p99", "p99 wait", "s"},
      {"jct.mean", "Mean completion time", "s"},
      {"stranded_gpus.mean", "Stranded GPUs", ""},
      {"allocation.gpu.mean", "GPU allocated", "%", true, 100},
      {"stranded_cpu.mean", "Stranded cores", ""},
      {"network.role_pairs.cross_pod", "Pairs of roles across pods", "%", false, 100},
      {"network.gang_pairs.cross_rack", "Pairs in gangs across racks", "%", false, 100},
      {"cure.gpus_saved.mean", "GPUs saved by the cure", "", true},
      {"cure.after.oversubscribed.compute.share", "Device time oversubscribed", "%", false, 100},
      {"cost.total", "Cost", ""},
      {"energy.kwh", "Energy", "kWh"}};
}

Metric never_started() { return {"jobs.never_started", "Jobs that never started", ""}; }
Metric gpu_hours() { return {"gpu_hours_served", "GPU-hours served", "", true}; }

bool is_number(double value) { return !std::isnan(value); }
std::optional<double> if_number(double value) {
  return is_number(value) ? std::optional(value) : std::nullopt;
}

// The one value that all the numbers have, if there is one.
std::optional<double> common_value(std::span<const double> values) {
  const auto first = std::ranges::find_if(values, is_number);
  const auto differs = [&](double value) { return is_number(value) && value != *first; };
  if (first == values.end() || std::ranges::any_of(values, differs)) return std::nullopt;
  return *first;
}

bool is_seed(const Axis& axis) { return axis.keys == std::vector<std::string>{"seed"}; }
bool is_policy(const Axis& axis) {
  return std::ranges::any_of(axis.keys,
                             [](const std::string& key) { return key.starts_with("scheduler"); });
}

// By the axes that vary and pass the test.
Grouping group_by(const Grid& grid, const auto& passes) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    if (grid.axes[axis].steps.size() > 1 && passes(grid.axes[axis])) axes.push_back(axis);
  }
  return {grid, std::move(axes)};
}

bool is_contended(const Grid& grid, const Axis& axis) {
  return group_by(grid, is_policy).size() > 1 ? is_policy(axis) : !is_seed(axis);
}

void add_estimate(const Summary::Key& root, const Estimate& estimate) {
  root["mean"].set(estimate.mean);
  root["ci95"].set(estimate.margin);
}

void add_ranking(const Summary::Key& root, const Ranking& ranking, const Grouping& contenders) {
  root["metric"].set(ranking.metric.key);
  root["better"].set(std::string_view(ranking.metric.higher_is_better ? "higher" : "lower"));
  root["unpaired_runs"].set(ranking.unpaired_runs);
  root["unserved_first"].set(ranking.puts_service_first);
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
    row["unserved"].set(standing.unserved);
    row["gpu_hours_served"].set(standing.gpu_hours);
    row["cost_per_hour"].set(standing.cost_per_hour);
    row["foreknowledge"].set(standing.knew_durations ? std::optional(kRealDurations)
                                                     : std::nullopt);
  }
}

// Sorts the standings and gives them their ranks. Those without a value come last, with none.
void put_in_order(Ranking& ranking) {
  const auto merit = [&](const Standing& one) {
    if (!one.value.mean) return std::pair(HUGE_VAL, HUGE_VAL);
    return std::pair(ranking.puts_service_first ? one.unserved.value_or(0) : 0,
                     *one.value.mean * (ranking.metric.higher_is_better ? -1 : 1));
  };
  std::vector<Standing>& standings = ranking.standings;
  std::ranges::stable_sort(standings, {}, merit);
  for (std::size_t place = 0; place < standings.size() && standings[place].value.mean; ++place) {
    const bool is_tied = place > 0 && merit(standings[place]) == merit(standings[place - 1]);
    standings[place].rank =
        is_tied ? standings[place - 1].rank : static_cast<std::int64_t>(place) + 1;
  }
}

}  // namespace

bool Ranking::tells_apart() const {
  return std::ranges::any_of(standings, [](const Standing& one) { return one.rank != 1; });
}

Metric allocation_at(int load) {
  return {fmt::format("inflation.alloc_{}", load), fmt::format("GPU allocated at load {}", load),
          "%", true};
}

Metric fragmentation_at(int load) {
  return {fmt::format("inflation.frag_ratio_{}", load),
          fmt::format("Idle GPU fragmented at load {}", load), "%"};
}

Comparison::Comparison(const Grid& swept, const Records& results)
    : grid(swept),
      records(results),
      seeds(group_by(grid, is_seed)),
      contenders(group_by(grid, [&](const Axis& axis) { return is_contended(grid, axis); })),
      settings(group_by(
          grid, [&](const Axis& axis) { return !is_seed(axis) && !is_contended(grid, axis); })) {
  std::vector<std::string> keys{never_started().key, gpu_hours().key, kCostPerHour, kUnserved,
                                kForeknown,          kPeriodFrom,     kPeriodTo};
  for (const Metric& metric : replay_metrics()) keys.push_back(metric.key);
  for (const int load : kLoads)
    keys.insert(keys.end(), {allocation_at(load).key, fragmentation_at(load).key});
  std::vector<std::vector<double>> numbers = numbers_under(keys, records);
  for (std::size_t key = 0; key < keys.size(); ++key) numbers_[keys[key]] = std::move(numbers[key]);
  count_unserved_jobs();

  std::vector<Metric> ranked = replay_metrics();
  if (const auto top = top_load()) {
    // Once the fleet is full, the fragmented share is highest where the least is left idle.
    ranked = {allocation_at(*top), fragmentation_at(kLoads.front())};
    if (*top > 100) ranked.insert(ranked.begin() + 1, allocation_at(100));
  }
  for (const Metric& metric : ranked) {
    if (has(metric)) rankings_.push_back(rank(metric));
  }
  if (const auto first = std::ranges::find_if(rankings_, &Ranking::tells_apart);
      first != rankings_.end())
    std::rotate(rankings_.begin(), first, first + 1);
}

void Comparison::count_unserved_jobs() {
  for (const std::optional<Record>& record : records) {
    if (record && record->times) horizon_ = std::max(horizon_.value_or(0), record->times->end);
  }
  for (std::size_t run = 0; run < records.size(); ++run) {
    const std::optional<Record>& record = records[run];
    if (!record || !record->times) continue;
    const auto take = [&](const char* key, const auto& statistic) {
      numbers_[key][run] = statistic.until(horizon_.value_or(0)).value_or(std::nan(""));
    };
    take("wait.mean", record->times->mean_wait);
    take("wait.p99", record->times->p99_wait);
    take("jct.mean", record->times->mean_jct);
  }
}

bool Comparison::has_intervals() const {
  return std::ranges::any_of(rankings_, [](const Ranking& ranking) {
    return std::ranges::any_of(ranking.standings,
                               [](const Standing& one) { return one.value.margin.has_value(); });
  });
}

std::optional<Period> Comparison::period() const {
  const std::optional<double> from = common_value(numbers_.at(kPeriodFrom));
  const std::optional<double> to = common_value(numbers_.at(kPeriodTo));
  if (!from || !to) return std::nullopt;
  return Period{std::llround(*from * kSecond), std::llround(*to * kSecond)};
}

bool Comparison::ranks_policies() const { return group_by(grid, is_policy).size() > 1; }

bool Comparison::has(const Metric& metric) const {
  return std::ranges::any_of(numbers_.at(metric.key), is_number);
}

std::optional<int> Comparison::top_load() const {
  std::optional<int> top;
  for (const int load : kLoads) {
    if (has(allocation_at(load))) top = load;
  }
  return top;
}

std::vector<Metric> Comparison::metrics() const {
  std::vector<Metric> all;
  all.reserve(rankings_.size() + 2);
  for (const Ranking& ranking : rankings_) all.push_back(ranking.metric);
  if (has(never_started())) all.push_back(never_started());
  // An inflated run has no clock, and so no hours.
  if (has(gpu_hours()) && !top_load()) all.push_back(gpu_hours());
  return all;
}

// A setting and seed count only if every contender that has any value has one there. Otherwise a
// policy would gain by failing on the hard ones.
std::vector<double> Comparison::paired(const Metric& metric) const {
  std::vector<double> values = numbers_.at(metric.key);
  const std::vector<double> by_contender = contenders.means(values);
  const Grouping blocks = settings.and_then(seeds);
  std::vector<bool> has_gap(blocks.size());
  for (std::size_t run = 0; run < values.size(); ++run) {
    if (!is_number(values[run]) && is_number(by_contender[contenders.of(run)]))
      has_gap[blocks.of(run)] = true;
  }
  for (std::size_t run = 0; run < values.size(); ++run) {
    if (has_gap[blocks.of(run)]) values[run] = std::nan("");
  }
  return values;
}

std::vector<Estimate> Comparison::estimates(const Metric& metric, const Grouping& groups) const {
  // Along the seed's own axis, a group is a single trial.
  const bool by_seed =
      !seeds.axes().empty() && std::ranges::count(groups.axes(), seeds.axes()[0]) > 0;
  const std::vector<double> trials =
      (by_seed ? groups : groups.and_then(seeds)).means(paired(metric));
  const std::size_t each = trials.size() / groups.size();
  std::vector<Estimate> all(groups.size());
  for (std::size_t group = 0; group < all.size(); ++group)
    all[group] = estimate_mean(std::span(trials).subspan(group * each, each));
  return all;
}

std::vector<bool> Comparison::knew_durations(const Grouping& groups) const {
  std::vector<double> told = numbers_.at(kForeknown);
  for (double& jobs : told) jobs = jobs > 0 ? 1 : jobs;
  std::vector<bool> knew;
  for (const double share : groups.means(told)) knew.push_back(share == 1);
  return knew;
}

Ranking Comparison::rank(const Metric& metric) const {
  const std::vector<double> values = paired(metric);
  const auto beside = [&](const Metric& other) {
    std::vector<double> same_runs = numbers_.at(other.key);
    const std::vector<double> ranked = contenders.means(values);
    for (std::size_t run = 0; run < values.size(); ++run) {
      // One that has no rank still shows why, such as that it started no job.
      if (!is_number(values[run]) && is_number(ranked[contenders.of(run)]))
        same_runs[run] = std::nan("");
    }
    return contenders.means(same_runs);
  };
  const std::vector<double> unstarted = beside(never_started());
  const std::vector<double> unserved = beside({kUnserved});
  const std::vector<double> foreknown = contenders.means(numbers_.at(kForeknown));
  const std::vector<double> served = beside(gpu_hours());
  const std::vector<double> costs = beside({kCostPerHour});
  const std::vector<double> trials = contenders.and_then(seeds).means(values);
  const auto trials_of = [&](std::size_t contender) {
    return std::span(trials).subspan(contender * seeds.size(), seeds.size());
  };

  Ranking ranking{metric,
                  {},
                  std::ranges::count_if(numbers_.at(metric.key), is_number) -
                      std::ranges::count_if(values, is_number)};
  std::vector<Standing>& standings = ranking.standings;
  standings.reserve(contenders.size());
  for (std::size_t one = 0; one < contenders.size(); ++one) {
    standings.push_back({one,
                         {},
                         estimate_mean(trials_of(one)),
                         {},
                         if_number(unstarted[one]),
                         if_number(unserved[one]),
                         if_number(served[one]),
                         if_number(costs[one]),
                         foreknown[one] > 0});
  }
  // The mean wait charges for every job that is not served. Any other figure can gain from such
  // jobs: a percentile passes over them, and a fleet that runs nothing strands nothing. An inflated
  // run is meant to leave jobs out, and its allocation shows how much.
  ranking.puts_service_first = metric.key != "wait.mean" && !top_load() &&
                               std::ranges::any_of(unserved, is_number) && !common_value(unserved);
  put_in_order(ranking);
  for (Standing& one : standings) {
    if (!one.rank) break;
    std::vector<double> differences(seeds.size());
    std::ranges::transform(trials_of(one.contender), trials_of(standings[0].contender),
                           differences.begin(), std::minus());
    one.from_best = estimate_mean(differences);
  }
  return ranking;
}

Summary summarize(const Comparison& comparison) {
  const Records& records = comparison.records;
  Summary summary;
  summary["format"].set(kResultFormat);
  summary["runs"]["total"].set(std::ssize(records));
  summary["runs"]["finished"].set(std::ssize(records) - failed_runs(records));
  summary["runs"]["failed"].set(failed_runs(records));
  for (const Axis& axis : comparison.grid.axes)
    summary["axes"][axis.name].set(std::ssize(axis.steps));
  const std::optional<Period> period = comparison.period();
  const auto seconds = [](bool is_known, Time time) {
    return is_known ? std::optional(to_seconds(time)) : std::nullopt;
  };
  summary["period"]["from"].set(seconds(period.has_value(), period.value_or(Period()).from));
  summary["period"]["to"].set(seconds(period.has_value(), period.value_or(Period()).to));
  const std::optional<Time> horizon = comparison.horizon();
  summary["longest_run"].set(seconds(horizon.has_value(), horizon.value_or(0)));
  summary["caveats"].set(Summary::List{});
  summary["rankings"].set(Summary::List{});
  const std::vector<std::string> caveats = caveats_of(records);
  for (std::size_t at = 0; at < caveats.size(); ++at) summary["caveats"][at].set(caveats[at]);
  for (std::size_t at = 0; at < comparison.rankings().size(); ++at)
    add_ranking(summary["rankings"][at], comparison.rankings()[at], comparison.contenders);
  return summary;
}

}  // namespace berth::sweep
