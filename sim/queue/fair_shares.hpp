// Each user's dominant share: the largest part of any of the fleet's resources that it holds.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "sim/cluster/job_classes.hpp"

namespace berth {

class FairShares {
 public:
  FairShares(const Resources& capacity, std::size_t users) : capacity_(capacity), held_(users) {}

  // Returns the user's new share, as an integer that sorts as the share does.
  std::int64_t hold(const JobClass& job, Amount sign) {
    Resources& held = held_[job.user];
    double dominant = 0;
    for (const Resource resource : kResources) {
      if (capacity_[resource] == 0 || capacity_[resource] == kUnlimited) continue;
      held[resource] += sign * job.total[resource];
      dominant = std::max(
          dominant, static_cast<double>(held[resource]) / static_cast<double>(capacity_[resource]));
    }
    return std::bit_cast<std::int64_t>(dominant);
  }

 private:
  Resources capacity_;
  std::vector<Resources> held_;
};

}  // namespace berth
