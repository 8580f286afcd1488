// SuperCloud's dcgm.csv, in which a row is one GPU of one job.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "io/files/input.hpp"
#include "io/tables/table.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// Null if there is none.
const Member* find_dcgm(const Input& input);

class DcgmTable : public Table {
 public:
  // `log` holds the jobs of the Slurm log, if there is one.
  DcgmTable(const Member& member, const Workload& log);

  // These are of the current row. A requeued job's rows go to the run that completed.
  std::optional<JobId> job() const;
  std::optional<double> gpu_percent() const { return (*this)[percent_].optional_measurement(); }
  std::optional<double> peak_memory_gib() const;

 private:
  Column id_ = column("id_job");
  Column percent_ = column("avgsmutilization_pct");
  Column bytes_ = optional_column("maxgpumemoryused_bytes");
  std::unordered_map<std::int64_t, JobId> jobs_;
};

}  // namespace berth
