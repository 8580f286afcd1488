// The changes to nodes that are to come: those that are planned, and failures without end.
#pragma once

#include <functional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "sim/model/fleet.hpp"

namespace berth {

inline constexpr std::size_t kMaxNodeChanges = 50'000'000;

// Of those at one instant, the planned ones come first, and then the failures in their order.
class NodeChanges {
 public:
  // `planned` is in order of time. Keeps a reference to it.
  NodeChanges(std::span<const NodeChange> planned, std::span<const FailingNode> failures);

  // kForever if there is none.
  Time next_time() const {
    return std::min(planned_.empty() ? kForever : planned_.front().time, due_.top().first);
  }
  NodeChange pop();

  // Whether an opening is still planned; and an outage, or a failure before an `until`.
  bool plans_opening() const { return next_time() <= last_opening_ && !planned_.empty(); }
  bool plans_outage() const {
    return bounded_ > 0 || (next_time() <= last_outage_ && !planned_.empty());
  }

  // When all the nodes that have failed so far will have been repaired.
  Time last_repair() const { return last_repair_; }

  // The planned changes that have happened.
  std::span<const NodeChange> planned_so_far() const {
    return all_planned_.first(all_planned_.size() - planned_.size());
  }

 private:
  using Due = std::pair<Time, std::size_t>;

  void draw_failure(std::size_t process, Time from);

  std::span<const NodeChange> all_planned_, planned_;
  Time last_opening_ = -1;
  Time last_outage_ = -1;

  std::vector<FailingNode> failures_;
  std::vector<bool> is_out_;  // by position in failures_
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  std::size_t bounded_ = 0;  // failures that are due before an `until`
  Time last_repair_ = -1;
};

}  // namespace berth
