// Ranks a sweep's policies. A seed is one trial: its value for a policy is the mean over all other
// swept settings, and policies are compared within each seed.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/distribution.hpp"
#include "experiments/sweep/grouping.hpp"
#include "experiments/sweep/results.hpp"

namespace berth::sweep {

struct Metric {
  std::string key{};  // in a run's summary
  std::string title{};
  std::string unit{};
  bool higher_is_better = false;
  double scale = 1;  // from the summary's number to `unit`
};

// The loads, in percent, at which an inflated run reports; and its keys there.
inline constexpr std::array kLoads{80, 90, 100, 110, 120, 130};
Metric allocation_at(int load);
Metric fragmentation_at(int load);

struct Standing {
  std::size_t contender = 0;
  std::optional<std::int64_t> rank{};  // from 1, and shared by equals; none without a value
  Estimate value{};
  Estimate from_best{};  // paired by seed
  // Means over the same runs, since a policy can look good by serving less.
  std::optional<double> never_started{};
  std::optional<double> unserved{};
  std::optional<double> gpu_hours{};
  std::optional<double> cost_per_hour{};
  bool knew_durations = false;  // in any of its runs
};

struct Ranking {
  Metric metric{};
  std::vector<Standing> standings{};  // the best first
  std::int64_t unpaired_runs = 0;     // left out because another contender lacks their like
  bool puts_service_first = false;    // rows differ in their unserved jobs, and go by those first

  bool tells_apart() const;
};

class Comparison {
 public:
  // Both must outlive it.
  Comparison(const Grid& swept, const Records& results);

  const Grid& grid;
  const Records& records;
  const Grouping seeds;
  // The policies or, if no key of `scheduler` varies, all that does but the seed.
  const Grouping contenders;
  const Grouping settings;  // the rest

  bool ranks_policies() const;
  // Whether the seeds change any ranked figure.
  bool has_intervals() const;
  // Of the runs' means over time, if all have the same.
  std::optional<Period> period() const;
  // The end of the longest run, until which jobs that were not served count as waiting.
  std::optional<Time> horizon() const { return horizon_; }
  // The highest at which the runs report, if they are inflated.
  std::optional<int> top_load() const;

  // The first is the headline: the first metric that tells the contenders apart.
  const std::vector<Ranking>& rankings() const { return rankings_; }
  // Those ranked, and the two that stand beside each ranking.
  std::vector<Metric> metrics() const;

  // For each group: whether all its runs were told real durations.
  std::vector<bool> knew_durations(const Grouping& groups) const;

  // For each group, over the seeds. Only paired runs count.
  std::vector<Estimate> estimates(const Metric& metric, const Grouping& groups) const;

 private:
  void count_unserved_jobs();
  bool has(const Metric& metric) const;
  std::vector<double> paired(const Metric& metric) const;
  Ranking rank(const Metric& metric) const;

  std::map<std::string, std::vector<double>> numbers_;  // by key, and then by run
  std::optional<Time> horizon_;
  std::vector<Ranking> rankings_;
};

// The content of a sweep's summary.json.
Summary summarize(const Comparison& comparison);

}  // namespace berth::sweep
