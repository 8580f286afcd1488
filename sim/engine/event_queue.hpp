// Events to come, the earliest first, and of those at one instant the job that is first in its
// file.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "sim/scoring/policy.hpp"

namespace berth {

// A heap of four children to a parent, who share a cache line. Each event is one wide integer, so
// that the least of them is found without a branch, which std::priority_queue takes at every level.
class EventQueue {
 public:
  // kForever if there is none.
  Time next_time() const { return static_cast<Time>(keys_[kRoot] >> 32U); }
  JobId next_job() const { return static_cast<JobId>(keys_[kRoot]); }

  void push(Time time, JobId job) {
    if (end_ + kArity >= keys_.size()) keys_.resize(2 * keys_.size(), kNever);
    lift(end_++, static_cast<Key>(time) << 32U | job);
  }

  void pop() {
    const Key last = std::exchange(keys_[--end_], kNever);
    if (end_ == kRoot) return;
    // The last event belongs near the bottom, so the gap is taken all the way down first.
    std::size_t gap = kRoot;
    for (std::size_t first = first_child(gap); first < end_; first = first_child(gap)) {
      const std::size_t left = first + (keys_[first + 1] < keys_[first] ? 1 : 0);
      const std::size_t right = first + 2 + (keys_[first + 3] < keys_[first + 2] ? 1 : 0);
      const std::size_t least = left + (right - left) * (keys_[right] < keys_[left] ? 1 : 0);
      keys_[gap] = keys_[least];
      gap = least;
    }
    lift(gap, last);
  }

 private:
  __extension__ using Key = unsigned __int128;

  static constexpr std::size_t kArity = 4;
  static constexpr std::size_t kRoot = kArity - 1;  // so that siblings begin at a multiple of four
  static constexpr Key kNever = Key{kForever} << 32U;

  static std::size_t first_child(std::size_t parent) { return (parent - kRoot + 1) * kArity; }
  static std::size_t parent_of(std::size_t child) { return child / kArity + kRoot - 1; }

  void lift(std::size_t gap, Key key) {
    for (; gap != kRoot && key < keys_[parent_of(gap)]; gap = parent_of(gap))
      keys_[gap] = keys_[parent_of(gap)];
    keys_[gap] = key;
  }

  std::vector<Key> keys_ = std::vector<Key>(4 * kArity, kNever);  // kNever from end_ on
  std::size_t end_ = kRoot;
};

}  // namespace berth
