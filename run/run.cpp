#include "run/run.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/format.hpp"
#include "base/version.hpp"
#include "run/estimates.hpp"

namespace berth {

std::vector<std::string> Run::caveats() const {
  std::vector<std::string> all;
  if (trace->synthetic) all.emplace_back("Synthetic data");
  if (trace->format == "dlrm" || std::ranges::count(trace->parts, "dlrm", &TracePart::format) > 0)
    all.emplace_back("Assumed fleet: the DLRM trace has no node list");
  if (is_calibrated()) all.emplace_back("Start latency is calibrated");
  if (const std::int64_t jobs = estimated_run_times(); jobs > 0)
    all.push_back(fmt::format("Run time is estimated for {} still pending", counted(jobs, "job")));
  if (foreknown_jobs > 0) {
    all.emplace_back(scenario.scheduler.estimator == "oracle"
                         ? "The scheduler was told real durations"
                         : "The scheduler was told real durations, where a job had no time limit "
                           "or overran it");
  }
  return all;
}

std::int64_t Run::estimated_run_times() const {
  return std::ranges::count_if(workload().jobs(), &Job::duration_is_estimated);
}

std::optional<std::string_view> Run::foreknowledge() const {
  return foreknown_jobs > 0 ? std::optional(kRealDurations) : std::nullopt;
}

Provenance Run::provenance() const {
  return {std::string(version()), trace->sha256, nodes_sha256, others_sha256,
          std::to_string(kResultFormat)};
}

}  // namespace berth
