// A topic is a set of figures that a run has only if its scenario calls for them.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "analysis/run/cost.hpp"
#include "analysis/run/evictions.hpp"
#include "analysis/run/figures.hpp"
#include "analysis/run/network.hpp"
#include "analysis/run/oversubscription.hpp"
#include "analysis/run/quota_use.hpp"
#include "analysis/run/stranded_cpu.hpp"
#include "workloads/trace.hpp"

namespace berth {

struct Run;

struct Disruptions {
  StopFigures evicted{};
  ClosedNodes closed{};
};

struct Suspensions : StopFigures {};

// What `disaggregation: off` did to one workload.
struct Merged {
  std::string workload;  // empty if there is only one
  const MergeAudit* audit;

  std::int64_t kept_apart() const;
};

struct NetworkFigures {
  std::int64_t racks = 0;
  std::int64_t pods = 0;
  Crossings between_roles{};
  Crossings within_gangs{};
};

// A run with its requests as recorded, and as they were rewritten.
struct RewriteFigures {
  struct Outcome {
    double gpu_hours = 0;  // held
    double peak_gpus = 0;
    TimeStats wait{};  // with the jobs that were not served, as for any comparison
    std::int64_t never_started = 0;
    std::vector<Sample> timeline{};
    std::optional<Oversubscription> oversubscription{};  // unless the fleet is pooled

    // `kind` is one of kExcessKinds.
    std::optional<Excess> excess(std::string_view kind) const;
  };

  Outcome before{};
  Outcome after{};
  double gpu_hours_saved = 0;  // what each job asks for less, times its time in the rewritten run
  double mean_gpus_saved = 0;
  std::int64_t undersized = 0;  // jobs that were cut to less than their measured use
};

inline constexpr std::array kWaitFigures{
    std::pair("mean", &TimeStats::mean), std::pair("p50", &TimeStats::p50),
    std::pair("p90", &TimeStats::p90), std::pair("p99", &TimeStats::p99),
    std::pair("max", &TimeStats::max)};

inline constexpr std::array<std::string_view, 2> kExcessKinds{"compute", "memory"};

struct PairKind {
  std::string_view key;
  std::string_view title;
  Crossings NetworkFigures::* crossings;
};

inline constexpr std::array kPairKinds{
    PairKind{"role_pairs", "between roles", &NetworkFigures::between_roles},
    PairKind{"gang_pairs", "within gangs", &NetworkFigures::within_gangs}};

struct LossScope {
  std::string_view name;
  Loss Exposure::* loss;
};

inline constexpr std::array kLossScopes{LossScope{"node", &Exposure::node},
                                        LossScope{"rack", &Exposure::rack}};

struct TopicFigures {
  std::optional<std::vector<JobFigures>> workloads{};  // as Trace::parts
  std::optional<Suspensions> suspensions{};            // unless the scheduler is the queue
  std::optional<Disruptions> disruptions{};
  std::optional<std::vector<QuotaUse>> quotas{};
  std::optional<StrandedCpu> stranded_cpu{};
  std::optional<std::vector<Merged>> merged{};
  std::optional<RewriteFigures> rewrites{};
  std::optional<NetworkFigures> network{};           // with racks
  std::optional<std::vector<Exposure>> exposures{};  // with racks or anti-affinity rules
  std::optional<Bill> bill{};

  // Visits those that the run has, in the order in which they are shown.
  void for_each(const auto& visit) const {
    [&](const auto&... topic) { ((topic ? visit(*topic) : void()), ...); }(
        workloads, suspensions, disruptions, quotas, stranded_cpu, merged, rewrites, network,
        exposures, bill);
  }
};

// Measures all but the rewrites, once the run has its result.
TopicFigures measure_topics(const Run& run);

// Both are finished, and `original` has the jobs of `run` as they were before its rewrites.
RewriteFigures measure_rewrites(const Run& original, const Run& run);

// Of an amount that was spent in the period of the means. Nothing if no GPU was served in it.
std::optional<double> per_gpu_hour(const Run& run, double amount);

double total_borrowed(std::span<const QuotaUse> uses);

// The first of the apps with the highest value. There must be one.
const Exposure& most_exposed(std::span<const Exposure> apps, const LossScope& scope,
                             auto Loss::* field) {
  return *std::ranges::max_element(apps, {},
                                   [&](const Exposure& app) { return app.*scope.loss.*field; });
}

}  // namespace berth
