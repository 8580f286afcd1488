// How much of its quota each user or team used.
#pragma once

#include <string>
#include <vector>

#include "analysis/distribution.hpp"
#include "sim/model/result.hpp"
#include "sim/model/settings.hpp"

namespace berth {

struct QuotaUse {
  std::string holder{};
  double quota = 0;  // GPUs
  double peak_gpus = 0;
  double gpu_hours = 0;
  double borrowed_gpu_hours = 0;
  std::int64_t never_started = 0;
  TimeStats wait{};
};

// Of those that have a quota and any job, by name.
std::vector<QuotaUse> quota_uses(const Workload& workload, const Fleet& fleet,
                                 const RunResult& result, const QuotaSettings& rules);

}  // namespace berth
