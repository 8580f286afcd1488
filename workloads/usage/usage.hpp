// Measured GPU use, a row at a time, from any trace that has it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/trace.hpp"

namespace berth {

// `count` like instances. In `percent` and `requested`, 100 is one GPU.
struct UsageRow {
  std::optional<double> percent{};
  std::optional<double> memory_gib{};
  std::optional<double> requested{};
  std::optional<double> seconds{};  // positive
  std::int64_t count = 1;
  double gpus = 1;          // if the percentages are means over a job's GPUs, how many it has
  double devices = 1;       // if they are sums, how many GPUs its memory is spread over
  NameId model = kNoName;   // in UsageSource::models
  std::uint32_t owner = 0;  // position in UsageSource::owners
};

// What is known once all rows have been read.
struct UsageSource {
  struct Owner {
    NameId user = kNoName;
    NameId group = kNoName;
  };

  std::string format{};
  bool synthetic = false;
  Audit audit{};
  std::vector<std::string> warnings{};

  std::string_view instance_is{};  // such as "a row of the sensor table"
  bool is_sensor_table = false;    // of PAI, whole and row by row
  bool memory_is_peak = false;     // the trace has no mean
  bool groups_are_teams = false;   // it has no recurring jobs

  NameTable models{}, users{}, groups{};
  std::vector<Owner> owners{};

  // If the trace lists its machines.
  std::int64_t machines = 0;
  std::map<std::string, std::int64_t, std::less<>> gpus_by_model{};
};

using UsageSink = std::function<void(const UsageRow&)>;

bool has_gpu_usage(const Trace& trace);

// A warning, if a plain table's utilisation looks like a mean over an instance's GPUs.
std::optional<std::string> doubt_about_gpu_usage(const Trace& trace);

// "found no GPU usage, expected ...", naming the table or column that holds it in this format.
std::string lack_of_usage(std::string_view format);

// Both throw InputError, which names the missing table or column if there is no usage.

// PAI's sensor table and SuperCloud's dcgm.csv pass through row by row, and need no table of jobs.
// `source` must want usage. `in_parallel` allows a second thread; `sink` is called only on this
// one.
UsageSource stream_usage(const TraceSource& source, bool in_parallel, const UsageSink& sink);

// From the means that the trace has for its jobs. `name` is for messages.
UsageSource usage_of(const Trace& trace, std::string_view name, const UsageSink& sink);

}  // namespace berth
