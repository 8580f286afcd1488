#include "sim/queue/need_index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace berth {
namespace {

constexpr std::size_t kNotFound = 0;

Need least_need(const Need& a, const Need& b) {
  return {.total = least_of(a.total, b.total),
          .estimate = std::min(a.estimate, b.estimate),
          .needs_release = a.needs_release && b.needs_release,
          .instance = least_of(a.instance, b.instance),
          .zones = a.zones | b.zones,
          .may_preempt = a.may_preempt || b.may_preempt,
          .node_sets = a.node_sets | b.node_sets};
}

}  // namespace

void NeedIndex::build() {
  const std::size_t width = std::bit_ceil(classes_.size());
  nodes_.resize(2 * width);
  order_.resize(classes_.size());
  std::iota(order_.begin(), order_.end(), ClassId{0});
  split(0, width, 0);
  leaf_of_.resize(classes_.size());
  for (std::size_t leaf = 0; leaf < order_.size(); ++leaf) leaf_of_[order_[leaf]] = width + leaf;
}

// Halves a range of leaves by each resource in turn, passing over those in which all are equal.
void NeedIndex::split(std::size_t first, std::size_t width, std::size_t depth) {
  if (width == 1 || first >= order_.size()) return;
  const std::span ids = std::span(order_).subspan(first, std::min(width, order_.size() - first));
  const auto amount = [&](ClassId id) {
    return classes_[id].total[kResources[depth % kResources.size()]];
  };
  for (std::size_t tried = 0; tried < kResources.size(); ++tried, ++depth) {
    if (std::ranges::any_of(ids, [&](ClassId id) { return amount(id) != amount(ids[0]); })) break;
  }
  if (width / 2 < ids.size()) {
    std::ranges::nth_element(ids, ids.begin() + static_cast<std::ptrdiff_t>(width / 2), {}, amount);
  }
  split(first, width / 2, depth + 1);
  split(first + width / 2, width / 2, depth + 1);
}

void NeedIndex::file(ClassId id, const QueueKey& key, const Need& need) {
  if (nodes_.empty()) build();
  set_leaf(id, {key, need});
}

void NeedIndex::remove(ClassId id) { set_leaf(id, {}); }

void NeedIndex::set_leaf(ClassId id, const Node& leaf) {
  Node changed = leaf;
  for (std::size_t node = leaf_of_[id]; nodes_[node] != changed; node /= 2) {
    nodes_[node] = changed;
    if (node == 1) return;
    const Node& sibling = nodes_[node ^ 1U];
    if (sibling.key == kEndOfQueue) continue;
    changed = changed.key == kEndOfQueue ? sibling
                                         : Node{std::min(changed.key, sibling.key),
                                                least_need(changed.need, sibling.need)};
  }
}

std::optional<ClassId> NeedIndex::first(const FreedCapacity& freed, const QueueKey& limit) const {
  const std::size_t leaf = nodes_.empty() ? kNotFound : search(1, freed, limit);
  return leaf == kNotFound ? std::nullopt : std::optional(order_[leaf - nodes_.size() / 2]);
}

void NeedIndex::collect(const FreedCapacity& freed, std::vector<const JobClass*>& found,
                        std::size_t node) const {
  if (empty() || nodes_[node].key == kEndOfQueue || !freed.admits(nodes_[node].need)) return;
  if (node >= nodes_.size() / 2)
    return found.push_back(&classes_[order_[node - nodes_.size() / 2]]);
  collect(freed, found, 2 * node);
  collect(freed, found, 2 * node + 1);
}

std::size_t NeedIndex::search(std::size_t node, const FreedCapacity& freed,
                              const QueueKey& limit) const {
  if (limit <= nodes_[node].key || !freed.admits(nodes_[node].need)) return kNotFound;
  if (node >= nodes_.size() / 2) return node;
  const std::size_t earlier = 2 * node + (nodes_[2 * node + 1].key < nodes_[2 * node].key ? 1 : 0);
  const std::size_t found = search(earlier, freed, limit);
  const std::size_t better =
      search(earlier ^ 1U, freed, found == kNotFound ? limit : nodes_[found].key);
  return better == kNotFound ? found : better;
}

}  // namespace berth
