// The nodes that each class of job could ever run on, as sets of node types.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include <boost/dynamic_bitset.hpp>

#include "sim/cluster/cluster.hpp"
#include "sim/engine/state.hpp"

namespace berth {

class NodeSets {
 public:
  using Set = boost::dynamic_bitset<>;

  explicit NodeSets(const State& state) : state_(state), numbers_(state.classes().size()) {}

  Set none() const { return Set(state_.fleet().types.size()); }
  const Set& of(ClassId id) { return sets_[number_of(id)]; }

  // Few sets differ, so a mask with a bit for each lets an index find the classes of some.
  NodeSetMask mask_of(ClassId id) { return bit_of(number_of(id)); }
  NodeSetMask mask_apart_from(const Set& nodes) const {
    NodeSetMask mask = 0;
    for (std::size_t number = 0; number < sets_.size(); ++number)
      mask |= sets_[number].intersects(nodes) ? 0 : bit_of(number);
    return mask;
  }

 private:
  static NodeSetMask bit_of(std::size_t number) { return NodeSetMask{1} << (number % 64); }

  std::size_t number_of(ClassId id) {
    if (const auto known = numbers_[id]) return *known;
    const auto [entry, is_new] = distinct_.try_emplace(find(state_.classes()[id]), sets_.size());
    if (is_new) sets_.push_back(entry->first);
    return numbers_[id].emplace(entry->second);
  }

  Set find(const JobClass& job) const {
    const Cluster* empty = state_.model().empty_cluster().nodes();
    Set types = none();
    if (empty == nullptr) return types.set();
    const Layout& layout = empty->layout();
    for (const TaskPlan& task : job.tasks) {
      for (const Zone zone : layout.admission(task.variant).zones) {
        for (const auto& [slot, count] : layout.examples(zone)) {
          if (empty->room(slot, task).instances > 0) types.set(empty->view(slot).type);
        }
      }
    }
    return types;
  }

  const State& state_;
  std::vector<std::optional<std::uint32_t>> numbers_;  // by class
  std::deque<Set> sets_;
  std::map<Set, std::uint32_t> distinct_;
};

}  // namespace berth
