#include "analysis/mining/itemsets.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/core.h>

namespace berth::mining {
namespace {

using NodeId = std::uint32_t;
using Rank = std::uint32_t;  // of an item within one tree; the lower, the nearer to the root

constexpr NodeId kRoot = 0;  // in a list of nodes, its end
constexpr Rank kInfrequent = std::numeric_limits<Rank>::max();

struct Node {
  NodeId parent = kRoot;  // comes before its children
  Rank rank = 0;
  Count count = 0;
  NodeId copy = kRoot;  // its place in the pattern base being gathered, if it has one
};

struct Tree {
  std::vector<Node> nodes;
  std::vector<Item> items;  // by rank, like the next two
  std::vector<Count> counts;
  std::vector<std::vector<NodeId>> nodes_of;  // may be longer, so as to keep its memory

  void clear() {
    for (Rank rank = 0; rank < items.size(); ++rank) nodes_of[rank].clear();
    nodes.assign(1, {});
    items.clear();
    counts.clear();
  }

  Rank add_item(Item item, Count count) {
    items.push_back(item);
    counts.push_back(count);
    if (nodes_of.size() < items.size()) nodes_of.emplace_back();
    return static_cast<Rank>(items.size() - 1);
  }

  NodeId add_node(NodeId parent, Rank rank) {
    const auto id = static_cast<NodeId>(nodes.size());
    nodes.push_back({parent, rank});
    nodes_of[rank].push_back(id);
    return id;
  }
};

// The transactions as rising ranks, in an order in which those that begin alike stand together.
class Paths {
 public:
  Paths(const Transactions& transactions, std::span<const Rank> rank_of) {
    paths_.reserve(transactions.size());
    for (Count at = 0; at < transactions.size(); ++at) {
      Path path{.first = tails_.size()};
      for (const Item item : transactions[at]) {
        const Rank rank = rank_of[item];
        if (rank < kHeadRanks) {
          path.head |= kFirstRank >> rank;
        } else if (rank != kInfrequent) {
          tails_.push_back(rank);
        }
      }
      path.length = tails_.size() - path.first;
      std::ranges::sort(std::span(tails_).subspan(path.first));
      paths_.push_back(path);
    }
    std::ranges::sort(paths_, [&](const Path& one, const Path& other) {
      return one.head != other.head ? one.head > other.head
                                    : std::ranges::lexicographical_compare(tail(one), tail(other));
    });
  }

  void add_to(Tree& tree) const {
    std::vector<NodeId> previous;
    for (const Path& path : paths_) {
      std::size_t depth = 0;
      const auto step = [&](Rank rank) {
        if (depth == previous.size() || tree.nodes[previous[depth]].rank != rank) {
          previous.resize(depth);
          previous.push_back(tree.add_node(depth == 0 ? kRoot : previous.back(), rank));
        }
        ++tree.nodes[previous[depth++]].count;
      };
      for (std::uint64_t rest = path.head; rest != 0; rest ^= std::bit_floor(rest))
        step(std::countl_zero(rest));
      std::ranges::for_each(tail(path), step);
    }
  }

 private:
  static constexpr Rank kHeadRanks = 64;
  static constexpr std::uint64_t kFirstRank = std::uint64_t{1} << (kHeadRanks - 1);

  // The commonest items are bits, which nearly always decide the order.
  struct Path {
    std::uint64_t head = 0;
    std::size_t first = 0;
    std::size_t length = 0;
  };

  std::span<const Rank> tail(const Path& path) const {
    return std::span(tails_).subspan(path.first, path.length);
  }

  std::vector<Path> paths_;
  std::vector<Rank> tails_;
};

Tree tree_of(const Transactions& transactions, Count min_count) {
  const std::vector<Count>& counts = transactions.counts();
  std::vector<Item> items(counts.size());
  std::iota(items.begin(), items.end(), 0);
  std::erase_if(items, [&](Item item) { return counts[item] < min_count; });
  std::ranges::stable_sort(items, std::greater(), [&](Item item) { return counts[item]; });

  Tree tree;
  tree.clear();
  std::vector<Rank> rank_of(counts.size(), kInfrequent);
  for (const Item item : items) rank_of[item] = tree.add_item(item, counts[item]);
  Paths(transactions, rank_of).add_to(tree);
  return tree;
}

class Growth {
 public:
  Growth(Count min_count, std::int64_t max_items, std::int64_t limit)
      : min_count_(min_count), max_items_(max_items), limit_(limit) {}

  Itemsets run(const Transactions& transactions) && {
    found_.push_back({.count = transactions.size()});
    Tree tree = tree_of(transactions, min_count_);
    grow(tree, kEmptyItemset, 1);
    return std::move(found_);
  }

 private:
  // A node of the pattern base, whose count is of the paths that lead to the item in question.
  struct BaseNode {
    NodeId original = kRoot;  // and later, the node that it becomes in the conditional tree
    NodeId parent = kRoot;
    Rank rank = 0;
    Count count = 0;
  };

  struct Family {
    NodeId first_child = kRoot;
    NodeId next_sibling = kRoot;
  };

  // Adds each item of `tree` to `rest`, which makes itemsets of `size` items. The limit bounds the
  // depth too: all subsets of an itemset but those with its first item are found before it.
  // NOLINTNEXTLINE(misc-no-recursion)
  void grow(Tree& tree, ItemsetId rest, std::int64_t size) {
    if (std::ssize(trees_) < size) trees_.emplace_back();
    Tree& conditional = trees_[size - 1];
    for (Rank rank = 0; rank < tree.items.size(); ++rank) {
      if (std::ssize(found_) > limit_)
        throw TooMany(fmt::format("more than {} frequent itemsets", limit_));
      const auto id = static_cast<ItemsetId>(found_.size());
      found_.push_back({rest, tree.items[rank], tree.counts[rank]});
      if (size == max_items_ || rank == 0) continue;
      gather_base(tree, rank);
      choose_items(tree, rank, conditional);
      // Counts are all that the last item needs.
      if (size + 1 < max_items_ && conditional.items.size() > 1) fill(conditional);
      grow(conditional, id, size + 1);
    }
  }

  // Copies the paths that lead to `rank`. A node that several share is visited once.
  void gather_base(Tree& tree, Rank rank) {
    base_.assign(1, {});
    for (const NodeId end : tree.nodes_of[rank]) {
      NodeId at = tree.nodes[end].parent;
      climb_.clear();
      for (; at != kRoot && tree.nodes[at].copy == kRoot; at = tree.nodes[at].parent)
        climb_.push_back(at);
      NodeId parent = tree.nodes[at].copy;
      for (std::size_t step = climb_.size(); step-- > 0;) {
        Node& node = tree.nodes[climb_[step]];
        node.copy = static_cast<NodeId>(base_.size());
        base_.push_back({climb_[step], parent, node.rank});
        parent = node.copy;
      }
      base_[parent].count += tree.nodes[end].count;
    }
    counts_.assign(rank, 0);
    for (std::size_t at = base_.size(); --at > 0;) {
      const BaseNode& node = base_[at];
      base_[node.parent].count += node.count;
      counts_[node.rank] += node.count;
      tree.nodes[node.original].copy = kRoot;
    }
  }

  void choose_items(const Tree& tree, Rank below, Tree& conditional) {
    conditional.clear();
    new_rank_.resize(below);
    for (Rank rank = 0; rank < below; ++rank) {
      new_rank_[rank] = counts_[rank] >= min_count_
                            ? conditional.add_item(tree.items[rank], counts_[rank])
                            : kInfrequent;
    }
  }

  // Paths that differ only in infrequent items merge.
  void fill(Tree& tree) {
    families_.assign(1, {});
    for (BaseNode& node : std::span(base_).subspan(1)) {
      const NodeId parent = base_[node.parent].original;
      const Rank rank = new_rank_[node.rank];
      node.original = parent;
      if (rank == kInfrequent) continue;
      NodeId child = families_[parent].first_child;
      while (child != kRoot && tree.nodes[child].rank != rank)
        child = families_[child].next_sibling;
      if (child == kRoot) {
        child = tree.add_node(parent, rank);
        families_.push_back({.next_sibling = std::exchange(families_[parent].first_child, child)});
      }
      tree.nodes[child].count += node.count;
      node.original = child;
    }
  }

  Count min_count_;
  std::int64_t max_items_;
  std::int64_t limit_;
  Itemsets found_;

  // Kept between steps for their memory.
  std::deque<Tree> trees_;  // by depth
  std::vector<BaseNode> base_;
  std::vector<NodeId> climb_;
  std::vector<Count> counts_;
  std::vector<Rank> new_rank_;
  std::vector<Family> families_;
};

}  // namespace

std::vector<Item> items_of(const Itemsets& itemsets, ItemsetId id) {
  std::vector<Item> items;
  for (; id != kEmptyItemset; id = itemsets[id].rest) items.push_back(itemsets[id].item);
  return items;
}

Itemsets frequent_itemsets(const Transactions& transactions, Count min_count,
                           std::int64_t max_items, std::int64_t limit) {
  return Growth(std::max<Count>(min_count, 1), max_items, limit).run(transactions);
}

}  // namespace berth::mining
