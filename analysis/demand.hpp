// Demand: what jobs ask for from submission to end, whether or not they have started.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/model/workload.hpp"

namespace berth {

struct DemandChange {
  Time time;
  JobId job;
  bool begins;
};

// In order of time, and ends first at each instant. A batch job whose end is not recorded counts
// for its duration. Jobs that ask for no time, or for an unknown time, are left out.
std::vector<DemandChange> demand_changes(const Workload& workload, std::span<const JobId> jobs);

// In doubles, since sums of requests can pass 64 bits.
class DemandMeter {
 public:
  void change(const Resources& request, bool begins) {
    now_ += request.as<double>() * (begins ? 1 : -1);
    peak_ = most_of(peak_, now_);
  }

  const PerResource<double>& peak() const { return peak_; }

 private:
  PerResource<double> now_;
  PerResource<double> peak_;
};

}  // namespace berth
