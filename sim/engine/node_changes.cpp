#include "sim/engine/node_changes.hpp"

#include <algorithm>

namespace berth {

NodeChanges::NodeChanges(std::span<const NodeChange> planned, std::span<const FailingNode> failures)
    : all_planned_(planned),
      planned_(planned),
      failures_(failures.begin(), failures.end()),
      is_out_(failures.size()) {
  for (const NodeChange& change : planned) {
    if (change.kind == NodeChange::Kind::open) last_opening_ = change.time;
    if (change.kind == NodeChange::Kind::fail) last_outage_ = change.time;
  }
  due_.emplace(kForever, 0);
  for (std::size_t process = 0; process < failures_.size(); ++process) draw_failure(process, 0);
}

void NodeChanges::draw_failure(std::size_t process, Time from) {
  FailingNode& failing = failures_[process];
  const Time time =
      from + 1 + static_cast<Time>(static_cast<double>(failing.mtbf) * failing.draws.exponential());
  if (time > std::min(failing.until, kLatestTime)) return;
  due_.emplace(time, process);
  bounded_ += failing.until < kForever ? 1 : 0;
}

NodeChange NodeChanges::pop() {
  const auto [time, process] = due_.top();
  if (!planned_.empty() && planned_.front().time <= time)
    return std::exchange(planned_, planned_.subspan(1)).front();
  due_.pop();
  const FailingNode& failing = failures_[process];
  is_out_[process].flip();
  if (!is_out_[process]) {
    draw_failure(process, time);
    return {time, failing.node, NodeChange::Kind::open, NodeChange::Kind::fail};
  }
  bounded_ -= failing.until < kForever ? 1 : 0;
  last_repair_ = std::max(last_repair_, time + failing.repair);
  due_.emplace(time + failing.repair, process);
  return {time, failing.node, NodeChange::Kind::fail};
}

}  // namespace berth
