#include "workloads/usage/lack.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace berth {

bool has_gpu_usage(const Trace& trace) {
  return std::ranges::any_of(trace.usage,
                             [](const Usage& usage) { return usage.gpu_percent.has_value(); });
}

std::string lack_of_usage(std::string_view format) {
  const auto expected = [](std::string_view what) {
    return fmt::format("found no GPU usage, expected {}", what);
  };
  if (format == "pai") {
    return expected(
        "values in the column gpu_wrk_util of pai_sensor_table, in the folder of the other tables; "
        "`berth fetch pai-v2020 --all` gets the real one");
  }
  if (format == "supercloud") {
    return expected(
        "values in the column avgsmutilization_pct of dcgm.csv; give the folder that holds it and "
        "the Slurm log");
  }
  if (format == "philly") {
    return expected(
        "readings of the jobs' GPUs in cluster_gpu_util; give the folder that holds it and "
        "cluster_job_log");
  }
  if (format == "csv")
    return expected("values in a column gpu_util; workload.columns can map one of another name");
  return fmt::format(
      "found no GPU usage, since the format '{}' has no column for it; expected PAI's "
      "pai_sensor_table, SuperCloud's dcgm.csv, Philly's cluster_gpu_util, or a plain table with "
      "a column gpu_util",
      format);
}

}  // namespace berth
