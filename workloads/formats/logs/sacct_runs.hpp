// Makes jobs of sacct's rows, where that takes more than one row: exports that overlap, the
// components of a heterogeneous job, and what only the whole log shows of its site.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "workloads/formats/builder.hpp"
#include "workloads/formats/logs/sacct_request.hpp"
#include "workloads/formats/logs/sacct_steps.hpp"

namespace berth::sacct {

// One time that a job was queued. A job that was requeued has several.
struct Run {
  Job job{};  // under its JobID
  Request request{};
  Place place{};
  Span written{};
  Time cpu_time = 0;      // 0 if it is not known
  std::int32_t turn = 0;  // of a pending task of an array that runs only so many at once
  NameId cluster = kNoName;
  NameId hosts = kNoName;     // its NodeList
  std::optional<JobId> id{};  // once it is in the trace
  AtTraceEnd state = AtTraceEnd::over;
  bool is_eligible = true;
  bool is_outdated = false;  // another row knows more
};

// What tells a job from all others in the log.
std::string key_of(NameId cluster, std::string_view id);

class Runs {
 public:
  Runs(const Steps& steps, TraceBuilder& trace)
      : steps_(steps), trace_(trace), workload_(trace.workload()) {}

  void keep(Run run);
  void add_to_trace(std::optional<std::int64_t> shards_per_gpu, const NameTable& host_lists) &&;

 private:
  void drop_outdated_pending();
  void hold_until_begin_times();
  void complete_unallocated();
  std::int64_t shards_seen_on_a_gpu() const;
  void turn_shards_into_shares(std::optional<std::int64_t> shards_per_gpu);
  void add(std::span<Run* const> components);
  void unmark_jobs_that_shared(const NameTable& host_lists);
  Usage usage_of(const Run& run) const;

  const Steps& steps_;
  TraceBuilder& trace_;
  Workload& workload_;
  std::vector<Run> runs_;
  std::unordered_map<std::string, std::size_t> run_at_;
  std::vector<Task> tasks_;  // room for those of one job
  WholeNodes whole_nodes_;
};

}  // namespace berth::sacct
