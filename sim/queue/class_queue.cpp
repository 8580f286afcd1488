#include "sim/queue/class_queue.hpp"

#include <algorithm>
#include <iterator>

namespace berth {
namespace {

bool exists(const auto& node) { return node.pointed_node() != nullptr; }

auto left_of(auto node) { return node.go_left(); }
auto right_of(auto node) { return node.go_right(); }
auto parent_of(auto node) { return node.go_parent(); }

void recompute(const auto& node) {
  node->shortest_below = node->estimate;
  for (const auto& child : {left_of(node), right_of(node)}) {
    if (exists(child)) node->shortest_below = std::min(node->shortest_below, child->shortest_below);
  }
}

const WaitingJob* search(auto node, const QueueKey& key, Time longest) {
  for (; exists(node) && node->shortest_below <= longest; node = right_of(node)) {
    if (node->key <= key) continue;
    if (const WaitingJob* found = search(left_of(node), key, longest)) return found;
    if (node->estimate <= longest) return &*node;
  }
  return nullptr;
}

}  // namespace

void ClassQueue::insert(WaitingJob& job) {
  job.shortest_below = job.estimate;
  has_estimates_ |= job.estimate != 0;
  const auto node = jobs_.insert(jobs_.end(), job);  // where it belongs under fifo
  if (has_estimates_) repair_from(node);
}

void ClassQueue::erase(const WaitingJob& job) {
  const auto node = jobs_.iterator_to(job).unconst();
  if (!has_estimates_ || jobs_.size() == 1) {
    jobs_.erase(node);
    return;
  }
  // A node with two children is replaced by the next one, so the tree changes where that one was.
  const auto moved = exists(left_of(node)) && exists(right_of(node)) ? std::next(node) : node;
  auto lowest = moved == jobs_.root() ? jobs_.end() : parent_of(moved);
  if (lowest == node) lowest = moved;
  jobs_.erase(node);
  repair_from(lowest == jobs_.end() ? jobs_.root() : lowest);
}

// Rebalancing a red-black tree moves only nodes on the path to the root, and their children.
void ClassQueue::repair_from(Tree::iterator node) {
  for (;; node = parent_of(node)) {
    for (const auto& child : {left_of(node), right_of(node)}) {
      if (exists(child)) recompute(child);
    }
    recompute(node);
    if (node == jobs_.root()) return;
  }
}

const WaitingJob* ClassQueue::after(const WaitingJob& job) const {
  const auto following = std::next(jobs_.iterator_to(job));
  return following == jobs_.end() ? nullptr : &*following;
}

const WaitingJob* ClassQueue::first_behind(const QueueKey& key, Time longest) const {
  return empty() ? nullptr : search(jobs_.root(), key, longest);
}

}  // namespace berth
