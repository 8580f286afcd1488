// Finds the first waiting class that freed capacity might admit, without looking at the others.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sim/cluster/allocator.hpp"
#include "sim/cluster/job_classes.hpp"
#include "sim/queue/class_queue.hpp"

namespace berth {

// A k-d tree over all classes by their total request. Each node holds the first key and the least
// need of the classes that are filed under it, so that a search can rule out whole branches.
class NeedIndex {
 public:
  explicit NeedIndex(const JobClasses& classes) : classes_(classes) {}

  bool empty() const { return nodes_.empty() || nodes_[1].key == kEndOfQueue; }

  // Files the class, or replaces what is on file for it.
  void file(ClassId id, const QueueKey& key, const Need& need);
  void remove(ClassId id);

  // Of the classes before `limit` that `freed` admits, the one with the first key.
  std::optional<ClassId> first(const FreedCapacity& freed, const QueueKey& limit) const;

  // Adds all the classes that `freed` admits.
  void collect(const FreedCapacity& freed, std::vector<const JobClass*>& found,
               std::size_t node = 1) const;

 private:
  struct Node {
    QueueKey key = kEndOfQueue;  // stands for an empty branch
    Need need;

    bool operator==(const Node&) const = default;
  };

  void build();
  void split(std::size_t first, std::size_t width, std::size_t depth);
  void set_leaf(ClassId id, const Node& leaf);
  std::size_t search(std::size_t node, const FreedCapacity& freed, const QueueKey& limit) const;

  const JobClasses& classes_;
  std::vector<Node> nodes_;  // the children of node i are 2i and 2i + 1; built on first use
  std::vector<ClassId> order_;
  std::vector<std::size_t> leaf_of_;
};

}  // namespace berth
