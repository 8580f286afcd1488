
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "io/tables/table.hpp"
#include "report/experiments/sweep.hpp"
#include "run/inflation.hpp"

namespace berth::sweep {
namespace {

constexpr std::size_t kMaxRunsToMatch = 20'000;
constexpr std::size_t kSeeds = 10;
constexpr std::array kMeasures{"alloc_100", "alloc_130", "frag_ratio_100", "frag_ratio_130"};

// In the order of the number that begins each name in the paper's tables.
constexpr std::array kPolicies{"random",      "atc23-dot-product", "gpu-clustering",
                               "gpu-packing", "atc23-best-fit",    "fgd"};

using Means = std::array<double, kMeasures.size()>;
using Case = std::pair<std::string, std::string>;  // a policy and a workload

struct Runs {
  std::multiset<std::uint64_t> seeds;
  Means means{};
};

bool is_the_papers_setup(const Scenario& scenario) {
  const SchedulerSettings& rules = scenario.scheduler.rules;
  return scenario.workload.inflate && scenario.workload.inflate->stream &&
         is_identity(scenario.workload.transforms) &&
         scenario.cluster.nodes.value_or("").stem() == "openb_node_list_gpu_node" &&
         !scenario.cluster.pooled && rules.blocking == Blocking::drop &&
         rules.ties == Ties::shuffled && rules.seed >= 42 && rules.seed <= 51;
}

std::map<Case, Runs> our_runs(const Grid& grid, const Records& records) {
  std::array<std::string, kMeasures.size()> keys;
  std::ranges::transform(kMeasures, keys.begin(),
                         [](const char* measure) { return std::string("inflation.") + measure; });
  const std::vector<std::vector<double>> values = numbers_under(keys, records);
  std::map<Case, Runs> cases;
  for (std::size_t run = 0; run < grid.size(); ++run) {
    if (std::ranges::any_of(values, [&](const auto& column) { return std::isnan(column[run]); }))
      continue;
    const Scenario scenario = grid.scenario(run);
    if (!is_the_papers_setup(scenario)) continue;
    Runs& runs = cases[{scenario.scheduler.placement, scenario.workload.trace.path.stem()}];
    runs.seeds.insert(scenario.scheduler.rules.seed);
    for (std::size_t measure = 0; measure < keys.size(); ++measure)
      runs.means[measure] += values[measure][run] / kSeeds;
  }
  std::erase_if(cases, [](const auto& entry) {
    const auto& seeds = entry.second.seeds;
    return seeds.size() != kSeeds || std::ranges::adjacent_find(seeds) != seeds.end();
  });
  return cases;
}

std::map<Case, Means> published_means() {
  const Member file = published_table("atc23_published.csv", "the published means");
  Table table(file, {.columns = {"workload", "policy"}});
  std::map<Case, Means> cases;
  while (table.next()) {
    const Cell policy = table[table.column("policy")];
    const std::int64_t number =
        policy.part(policy.text().substr(0, 2)).integer(1, kPolicies.size());
    Means& means =
        cases[{kPolicies[number - 1], std::string(table[table.column("workload")].text())}];
    for (std::size_t measure = 0; measure < means.size(); ++measure)
      means[measure] = table[table.column(fmt::format("{}_mean", kMeasures[measure]))].number();
  }
  return cases;
}

}  // namespace

std::optional<report::Table> beside_published_means(const Grid& grid, const Records& records) {
  if (grid.size() > kMaxRunsToMatch) return std::nullopt;
  const std::map<Case, Runs> ours = our_runs(grid, records);
  const std::map<Case, Means> published = published_means();
  report::Table table{
      .title = "Beside the published runs",
      .caption =
          "Ours, and in brackets those of Weng et al. (ATC'23): means over the workloads and "
          "the seeds 42 to 51. The choices of random cannot be replayed.",
      .columns = {"Policy", "Workloads"}};
  table.columns.insert(table.columns.end(), kMeasures.begin(), kMeasures.end());
  for (const char* policy : kPolicies) {
    std::array<Means, 2> sums{};
    int workloads = 0;
    for (const auto& [key, runs] : ours) {
      if (key.first != policy || !published.contains(key)) continue;
      ++workloads;
      std::ranges::transform(sums[0], runs.means, sums[0].begin(), std::plus());
      std::ranges::transform(sums[1], published.at(key), sums[1].begin(), std::plus());
    }
    if (workloads == 0) continue;
    auto& row =
        table.rows.emplace_back(std::vector<std::string>{policy, std::to_string(workloads)});
    for (std::size_t measure = 0; measure < kMeasures.size(); ++measure)
      row.push_back(fmt::format("{:.2f} ({:.2f})", sums[0][measure] / workloads,
                                sums[1][measure] / workloads));
  }
  return table.rows.empty() ? std::nullopt : std::optional(table);
}

}  // namespace berth::sweep
