// Reading a trace of any known format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/values/time_zone.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// What became of a trace's rows. Causes are short snake_case phrases that appear in summaries.
struct Audit {
  using ByCause = std::map<std::string, std::int64_t, std::less<>>;

  std::int64_t rows_read = 0;
  ByCause repaired{};
  ByCause left_out{};
};

// What a job's instances were measured to use, each on average. Absent where it was not measured.
struct Usage {
  std::optional<float> gpu_percent{};  // 100 is one GPU kept busy
  std::optional<float> gpu_memory_gib{};
  std::optional<float> peak_gpu_memory_gib{};
  std::optional<float> cores{};
  std::optional<float> memory_gib{};
  std::optional<float> peak_memory_gib{};
  std::optional<float> host_cpu_percent{};  // of its whole machines, where cores are not known

  // For a gang whose tasks were measured apart; null otherwise.
  std::shared_ptr<const std::vector<Usage>> by_task{};

  const Usage& of_task(std::size_t task) const { return by_task ? (*by_task)[task] : *this; }
  std::optional<float> most_gpu_memory_gib() const {
    return peak_gpu_memory_gib ? peak_gpu_memory_gib : gpu_memory_gib;
  }
};

struct RewriteLog;  // see transforms/rewrite.hpp

// What merging CPU instances into GPU instances did to a trace's demand; see merge.hpp.
struct MergeAudit {
  // Of all services together, from time 0 to the trace's last event.
  struct Demand {
    double mean_before = 0;
    double mean_after = 0;
    double peak_before = 0;
    double peak_after = 0;
    double mean_gap = 0;  // between the two curves
  };

  std::int64_t merged = 0;      // CPU instances that are gone
  std::int64_t enlarged = 0;    // GPU instances that took on their demand
  std::int64_t converted = 0;   // CPU instances that became further GPU instances
  Audit::ByCause kept_apart{};  // CPU instances that remain
  PerResource<Demand> demand{};
};

// What only some traces tell of a job, and only rule mining asks about.
struct Detail {
  std::optional<float> least_gpu_percent{};  // of any one of its GPUs, at any reading
  std::optional<float> most_gpu_percent{};
  std::optional<float> bandwidth_percent{};  // of a GPU's memory, on average
  std::optional<float> bandwidth_range{};    // from its least to its most
  std::optional<float> gpu_watts{};
  std::int32_t attempts = 0;  // 0 if it is not known, like the next
  std::int32_t device_memory_gib = 0;
};

// One of several workloads that share a fleet. Its jobs stand together.
struct TracePart {
  std::string name{};
  JobId first_job = 0;
  JobId end_job = 0;
  std::string format{};
  bool synthetic = false;
  Audit audit{};
  std::optional<MergeAudit> merging{};
};

struct Trace {
  Workload workload{};
  std::vector<Usage> usage{};  // by job; empty if the trace has no measurements
  std::string format{};
  std::string sha256{};          // of the file as it is stored; empty if there is no file
  std::optional<Time> origin{};  // time 0 on the local calendar, from 1970; if it is known
  std::shared_ptr<const TimeZone> zone{};  // of that calendar; null unless the scenario names it
  bool synthetic = false;
  Audit audit{};
  std::vector<std::string> warnings{};
  std::optional<MergeAudit> merging{};
  std::shared_ptr<const RewriteLog> rewrite_log{};  // null unless requests were rewritten

  // For a list of workloads: the traces as they were read, and nothing else; or, once they are
  // transformed and combined, which jobs came from which.
  std::vector<Trace> sources{};
  std::vector<TracePart> parts{};

  std::vector<Detail> details{};  // by job; may end early

  // The start of a transformed trace: where this one came from and its names, with no jobs.
  Trace without_jobs() const;

  // Gives the job that was added last the measurements of a job of `source`.
  void copy_measurements(const Trace& source, JobId job);

  // Gives statuses that differ only in letter case the spelling that came first.
  void unify_statuses();
};

// A replay leaves out the jobs whose run time is unknown. An analysis keeps them, with no duration.
enum class Purpose : std::uint8_t { replay, analysis };

// Says which column of a plain table holds one of berth's fields.
struct ColumnMapping {
  std::string field{};
  std::string column{};
  std::string unit{};  // empty for the field's usual one
};

// A field of the plain table, for the schema of a scenario's column mapping.
struct PlainField {
  std::string_view name;
  std::string_view help;
  std::vector<std::string_view> units;  // that a mapping may give; the usual one is first
};

const std::vector<PlainField>& plain_fields();

struct TraceSource {
  std::filesystem::path path{};         // a file, a folder or an archive
  std::optional<std::string> format{};  // detected from the content if absent
  Purpose purpose = Purpose::replay;
  std::optional<std::string> estimate_column{};  // read into Job::estimate; in seconds
  std::vector<ColumnMapping> columns{};          // if any, the format is the plain table

  // Whether to read the tables that hold only measured usage, which can be gigabytes.
  bool with_usage = false;

  std::optional<std::string> time_zone{};        // of dates that name none
  std::optional<std::int64_t> shards_per_gpu{};  // in Slurm; worked out from the log if absent

  bool wants_usage() const { return with_usage || purpose == Purpose::analysis; }
};

// Throws InputError.
Trace read_trace(const TraceSource& source);

// What read_trace may look into for `path`: itself or, for one file of a trace of several, its
// folder.
std::filesystem::path whole_trace_of(const std::filesystem::path& path);

struct FormatInfo {
  std::string_view name;
  std::string_view summary;  // one line
};

std::vector<FormatInfo> trace_formats();

}  // namespace berth
