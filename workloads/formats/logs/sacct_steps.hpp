// What Slurm measured in the steps of each job.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "io/tables/table.hpp"
#include "workloads/trace.hpp"

namespace berth::sacct {

// A start and an end as they are written, in any zone.
struct Span {
  std::optional<Time> start{};
  std::optional<Time> end{};
};

class Steps {
 public:
  explicit Steps(Table& table) : table_(table) {}

  // Whether the current row has any measurement.
  bool is_measured() const;
  // Keeps the current row, in place of an earlier one of the same step.
  void keep(const std::string& job, std::string_view step, std::optional<Time> start,
            std::optional<Time> elapsed);

  // Of all of the job's nodes together, in the run that lasted `duration` within `run`.
  Usage usage_of(const std::string& job, const Span& run, Time duration) const;

 private:
  struct Step {
    std::optional<Time> elapsed{};
    std::optional<float> memory_gib{};
    std::optional<float> gpu_memory_gib{};
    std::optional<float> gpu_percent{};
  };
  using OfJob = std::map<std::pair<std::string, std::optional<Time>>, Step>;  // by name and start

  std::optional<float> total_of(std::string_view key, double (*read)(const Cell&)) const;
  double tasks() const;

  Table& table_;
  Column total_ = table_.optional_column("TRESUsageInTot");
  Column mean_ = table_.optional_column("TRESUsageInAve");
  Column max_rss_ = table_.optional_column("MaxRSS");
  Column tasks_ = table_.optional_column("NTasks");
  Column alloc_tres_ = table_.optional_column("AllocTRES");
  std::unordered_map<std::string, OfJob> by_job_;
};

}  // namespace berth::sacct
