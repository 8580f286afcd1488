// Jobs in the order in which they joined, any of which can leave at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/model/workload.hpp"

namespace berth {

// A job that leaves makes a gap, and gaps are closed now and then. Unlike a linked list, this
// touches no neighbour, which would not be in the CPU's cache.
class JobList {
 public:
  std::int64_t size() const { return size_; }

  // `position_of(job)` is where the owner keeps each job's position for erase().
  void push(JobId job, const auto& position_of) {
    if (std::ssize(jobs_) > 4 * size_ + 64) {
      jobs_ = first(SIZE_MAX);
      first_ = 0;
      for (std::uint32_t position = 0; const JobId kept : jobs_) position_of(kept) = position++;
    }
    position_of(job) = static_cast<std::uint32_t>(jobs_.size());
    jobs_.push_back(job);
    ++size_;
  }

  void erase(std::uint32_t position) {
    jobs_[position] = kNoJob;
    --size_;
    while (first_ < jobs_.size() && jobs_[first_] == kNoJob) ++first_;
  }

  std::vector<JobId> first(std::size_t limit) const {
    std::vector<JobId> found(std::min<std::size_t>(limit, size_));
    for (std::size_t count = 0, at = first_; count < found.size(); ++at) {
      found[count] = jobs_[at];
      count += jobs_[at] != kNoJob ? 1 : 0;
    }
    return found;
  }

 private:
  std::vector<JobId> jobs_;
  std::size_t first_ = 0;
  std::int64_t size_ = 0;
};

}  // namespace berth
