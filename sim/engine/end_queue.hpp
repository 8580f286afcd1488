// The ends to come: the earliest first, and of those at one instant the job first in its file.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "sim/model/workload.hpp"

namespace berth {

// Deletions that are known from the start are sorted once, which is far quicker than a heap.
class EndQueue {
 public:
  explicit EndQueue(std::span<const Job> jobs) {
    sorted_.reserve(jobs.size() + kLookAhead);
    for (JobId job = 0; job < jobs.size(); ++job) {
      if (is_known_ahead(jobs[job])) sorted_.push_back(key(jobs[job].deletion.value_or(0), job));
    }
    boost::sort::pdqsort_branchless(sorted_.begin(), sorted_.end());
    sorted_.insert(sorted_.end(), kLookAhead, key(kForever, 0));
    heap_.reserve(jobs.size() + 1);
    heap_.push_back(key(kForever, 0));
  }

  // A service that is deleted as it arrives must first get its turn, so it is pushed then.
  static bool is_known_ahead(const Job& job) {
    return !job.duration && job.deletion > std::max<Time>(job.eligible(), 0);
  }

  // kForever if there is none.
  Time time() const { return static_cast<Time>(std::min(sorted_[next_], heap_.front()) >> 32U); }
  JobId job() const { return static_cast<JobId>(std::min(sorted_[next_], heap_.front())); }

  // A job that ends about so many events from now, below kLookAhead; or job 0.
  JobId later_job(std::size_t events) const {
    if (sorted_[next_] < heap_.front()) return static_cast<JobId>(sorted_[next_ + events]);
    return static_cast<JobId>(events > 1 && heap_.size() > 2 ? std::min(heap_[1], heap_[2])
                                                             : heap_.front());
  }

  void push(Time time, JobId job) {
    heap_.push_back(key(time, job));
    std::push_heap(heap_.begin(), heap_.end(), std::greater());
  }

  void pop() {
    if (sorted_[next_] < heap_.front()) {
      ++next_;
      return;
    }
    std::pop_heap(heap_.begin(), heap_.end(), std::greater());
    heap_.pop_back();
  }

 private:
  // A time and a job in one integer, which compares without a branch.
  __extension__ using Key = unsigned __int128;

  static constexpr std::size_t kLookAhead = 8;

  static Key key(Time time, JobId job) { return static_cast<Key>(time) << 32U | job; }

  std::vector<Key> sorted_, heap_;
  std::size_t next_ = 0;
};

}  // namespace berth
