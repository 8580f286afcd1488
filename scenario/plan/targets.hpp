// What a fleet must achieve: limits on keys of a run's summary.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenario/document.hpp"
#include "sim/model/result.hpp"
#include "workloads/trace.hpp"

namespace berth::plan {

// A summary's numbers and nulls, by their keys joined with dots.
using Numbers = std::map<std::string, std::optional<double>, std::less<>>;

struct Target {
  std::string key{};
  std::optional<double> min{};
  std::optional<double> max{};
  bool is_time = false;  // in seconds

  // For roles.CN.wait.p99, these are CN, wait and p99.
  std::optional<std::string> role{};
  std::string figure{};
  std::string statistic{};
  std::optional<std::string> workload{};  // in place of a role, for keys under `workloads`

  bool covers(const Trace& trace, JobId job) const;
  bool admits(double value) const {
    return value >= min.value_or(value) && value <= max.value_or(value);
  }

  // A statistic of the jobs' waits, delays or completion times.
  bool is_job_time() const;

  bool limits_misses() const {
    return figure == "jobs" && (statistic == "never_started" || statistic == "unserved") && max;
  }

  // Whether its own figure shows a job that was not served, and ended in `state`.
  bool counts_misses(JobState state) const;

  // Whether `value` misses it in a way that more nodes would make worse, as a low allocation does.
  bool wants_fewer_nodes(double value) const;
};

// `known` is from any run of the scenario. Throws InputError.
std::vector<Target> read_targets(const Document& written, const Numbers& known);

}  // namespace berth::plan
