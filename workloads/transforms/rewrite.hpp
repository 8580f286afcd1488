// A request rewrite changes what jobs ask for, and keeps each job under its id, so that a run can
// be compared with the same run without it. The manual and the summary call it a cure.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/trace.hpp"

namespace berth {

// A rule that was mined on the earlier part of a trace, and how it did on the later part.
struct TriedRule {
  std::string antecedent{};
  double support = 0;
  double confidence = 0;
  double lift = 0;
  std::int64_t judged_matches = 0;
  std::optional<double> precision{};
};

// What one rewrite did to one workload.
struct Rewrite {
  std::string key{};          // in the scenario and in the summary, such as "right_size"
  std::string description{};  // for people, such as "right-sized to measured use"
  std::string workload{};     // empty unless it is one of a list
  std::int64_t changed = 0;   // jobs
  Audit::ByCause unchanged{};
  std::vector<std::pair<std::string, std::optional<double>>> figures{};  // further summary keys
  std::vector<std::pair<std::string, std::int64_t>> counts{};            // likewise
  std::vector<std::string> notes{};  // the same for people, a line each
  std::vector<TriedRule> rules{};
};

struct RewriteLog {
  std::shared_ptr<const Trace> before{};  // without any of the rewrites
  std::vector<Rewrite> applied{};
  std::optional<Amount> gpu_memory{};  // MiB taken for a device whose node gives no size
};

// One job, for a rewrite to change.
struct JobRequest {
  JobId id = 0;
  Job job{};
  std::vector<Task> tasks{};    // their `shape` is not used
  std::vector<Shape> shapes{};  // by task
  Usage usage{};
};

// Returns nothing if it has changed the job, and else why not, in snake_case. `names` is the new
// workload, for adding to its name tables.
using RewriteFunction =
    std::function<std::optional<std::string_view>(JobRequest& requested, Workload& names)>;

// Applies `function` to each job in order, and adds `rewrite`, with its counts, to the trace's log.
Trace rewrite_requests(const Trace& trace, Rewrite rewrite, const RewriteFunction& function,
                       std::optional<Amount> gpu_memory = {});

// When the job's outcome became known, by the record or else by its duration.
std::optional<Time> recorded_end(const Job& job);

// Makes an instance of each GPU of a job that is given in totals. With fewer GPUs the job could no
// longer be cut to fit the nodes.
bool can_split(const JobRequest& requested);
void split_by_device(JobRequest& requested);

}  // namespace berth
