// Reading a trace of any known format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/workload.hpp"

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
};

struct Trace {
  Workload workload{};
  std::vector<Usage> usage{};  // by job; empty if the trace has no measurements
  std::string format{};
  std::string sha256{};          // of the file as it is stored; empty if there is no file
  std::optional<Time> origin{};  // time 0 on the local calendar, from 1970; if it is known
  bool synthetic = false;
  Audit audit{};
  std::vector<std::string> warnings{};
};

// A replay leaves out the jobs whose run time is unknown. An analysis keeps them, with no duration.
enum class Purpose : std::uint8_t { replay, analysis };

// Says which column of a plain table holds one of berth's fields.
struct ColumnMapping {
  std::string field{};
  std::string column{};
  std::string unit{};  // empty for the field's usual one
};

struct TraceSource {
  std::filesystem::path path{};         // a file, a folder or an archive
  std::optional<std::string> format{};  // detected from the content if absent
  Purpose purpose = Purpose::replay;
  std::optional<std::string> estimate_column{};  // read into Job::estimate; in seconds
  std::vector<ColumnMapping> columns{};          // if any, the format is the plain table

  // Whether to read the tables that hold only measured usage, which can be gigabytes.
  bool with_usage = false;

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
