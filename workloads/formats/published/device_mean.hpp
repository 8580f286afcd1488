// Turns measurements of single GPUs into figures for a whole job.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "sim/model/workload.hpp"

namespace berth {

// All results are absent until there is a measurement.
class DeviceMean {
 public:
  void add(std::optional<double> value) {
    if (!value) return;
    sum_ += *value;
    ++count_;
    least_ = std::min(least_.value_or(static_cast<float>(*value)), static_cast<float>(*value));
    most_ = std::max(most_.value_or(0), static_cast<float>(*value));
  }

  std::optional<float> least() const { return least_; }
  std::optional<float> most() const { return most_; }

  std::optional<float> mean() const { return mean_times(1); }

  // Over all of the job's GPUs, also those that were not measured.
  std::optional<float> total(const Workload& workload, JobId job) const {
    return mean_times(
        std::max<Amount>(1, workload.total_request(workload.jobs()[job]).gpu / kWholeGpu));
  }

 private:
  std::optional<float> mean_times(std::int64_t devices) const {
    if (count_ == 0) return std::nullopt;
    return static_cast<float>(sum_ / static_cast<double>(count_) * static_cast<double>(devices));
  }

  double sum_ = 0;
  std::int64_t count_ = 0;
  std::optional<float> least_;
  std::optional<float> most_;
};

}  // namespace berth
