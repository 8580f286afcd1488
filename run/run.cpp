#include "run/run.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/format.hpp"
#include "base/version.hpp"

namespace berth {

std::vector<std::string> Run::caveats() const {
  std::vector<std::string> all;
  if (trace->synthetic) all.emplace_back("Synthetic data");
  if (trace->format == "dlrm" || std::ranges::count(trace->parts, "dlrm", &TracePart::format) > 0)
    all.emplace_back("Assumed fleet: the DLRM trace has no node list");
  if (scenario.scheduler.recorded_latency) all.emplace_back("Start latency is calibrated");
  if (const std::int64_t jobs = estimated_run_times(); jobs > 0)
    all.push_back(fmt::format("Run time is estimated for {} still pending", counted(jobs, "job")));
  return all;
}

std::int64_t Run::estimated_run_times() const {
  return std::ranges::count_if(workload().jobs(), &Job::duration_is_estimated);
}

Provenance Run::provenance() const {
  return {std::string(version()), trace->sha256, nodes_sha256, others_sha256};
}

}  // namespace berth
