#include "analysis/mining/rules.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "analysis/mining/ratio.hpp"
#include "base/hash_index.hpp"

namespace berth::mining {
namespace {

// A rule of many items is compared with very many others, so their number alone does not bound the
// work.
constexpr double kComparisonsPerRule = 100;

QuickHash hash_of(std::uint32_t one, std::uint32_t other) {
  QuickHash hash;
  hash.add(std::uint64_t{one} << 32U | other);
  return hash;
}

class Subsets {
 public:
  explicit Subsets(const Itemsets& itemsets) : itemsets_(itemsets) {
    index_.reserve(itemsets.size());
    for (ItemsetId id = 1; id < itemsets.size(); ++id) {
      index_.find_or_add(hash_of(itemsets[id].rest, itemsets[id].item), id,
                         [](ItemsetId /*other*/) { return false; });
    }
  }

  // All but the empty one and the whole, valid until the next call. The bits of a position, counted
  // from 1, say which items that subset has.
  std::span<const ItemsetId> proper(ItemsetId itemset) {
    items_.clear();
    for (; itemset != kEmptyItemset; itemset = itemsets_[itemset].rest)
      items_.push_back(itemsets_[itemset].item);
    subsets_.assign(1, kEmptyItemset);
    for (std::size_t step = items_.size(); step-- > 0;) {
      const std::size_t without = subsets_.size();
      for (std::size_t at = 0; at < without; ++at)
        subsets_.push_back(find(subsets_[at], items_[step]));
    }
    return std::span(subsets_).subspan(1, subsets_.size() - 2);
  }

 private:
  // A subset of a frequent itemset is frequent, so it is there.
  ItemsetId find(ItemsetId rest, Item item) const {
    const auto is_it = [&](ItemsetId id) {
      return itemsets_[id].rest == rest && itemsets_[id].item == item;
    };
    return index_.find(hash_of(rest, item), is_it).value_or(kEmptyItemset);
  }

  const Itemsets& itemsets_;
  HashIndex index_;
  std::vector<Item> items_;
  std::vector<ItemsetId> subsets_;
};

// By itemset. Throws TooMany if pruning the rules of those that have it would take too long.
std::vector<bool> find_keyword(const Itemsets& itemsets, Item keyword, std::int64_t limit) {
  std::vector<bool> has_keyword(itemsets.size());
  std::vector<std::uint8_t> sizes(itemsets.size());
  double comparisons = 0;
  for (ItemsetId id = 1; id < itemsets.size(); ++id) {
    const Itemset& itemset = itemsets[id];
    has_keyword[id] = itemset.item == keyword || has_keyword[itemset.rest];
    sizes[id] = static_cast<std::uint8_t>(sizes[itemset.rest] + 1);
    if (has_keyword[id]) comparisons += std::pow(3, sizes[id]);
  }
  if (comparisons > kComparisonsPerRule * static_cast<double>(limit)) {
    throw TooMany(fmt::format("too many rules to compare, with up to {} items each",
                              std::ranges::max(sizes)));
  }
  return has_keyword;
}

std::vector<Rule> rules_of(const Itemsets& itemsets, const std::vector<bool>& has_keyword,
                           const Thresholds& thresholds, Subsets& subsets) {
  const Ratio min_lift(thresholds.min_lift);
  const Ratio min_confidence(thresholds.min_confidence);
  const std::uint64_t all = itemsets[kEmptyItemset].count;
  std::vector<Rule> rules;
  for (ItemsetId id = 1; id < itemsets.size(); ++id) {
    if (!has_keyword[id]) continue;
    const Count both = itemsets[id].count;
    const std::span<const ItemsetId> parts = subsets.proper(id);
    for (std::size_t at = 0; at < parts.size(); ++at) {
      const ItemsetId antecedent = parts[at];
      const ItemsetId consequent = parts[parts.size() - 1 - at];
      const std::uint64_t given = itemsets[antecedent].count;
      if (!min_confidence.reached_by(both, given) ||
          !min_lift.reached_by(both * all, given * itemsets[consequent].count))
        continue;
      if (std::ssize(rules) == thresholds.limit)
        throw TooMany(fmt::format("more than {} rules", thresholds.limit));
      rules.push_back({antecedent, consequent, both,
                       has_keyword[consequent] ? Kind::cause : Kind::characteristic});
    }
  }
  return rules;
}

// Each condition is about two rules that share one side, while the other side of the longer rule
// contains that of the shorter. So each rule looks up its few shorter forms, and not all others.
class Pruner {
 public:
  Pruner(std::vector<Rule>& rules, const Itemsets& itemsets, const Thresholds& thresholds)
      : rules_(rules),
        itemsets_(itemsets),
        lift_factor_(thresholds.lift_factor),
        support_factor_(thresholds.support_factor) {
    index_.reserve(rules.size());
    for (std::uint32_t at = 0; at < rules.size(); ++at) {
      index_.find_or_add(hash_of(rules[at].antecedent, rules[at].consequent), at,
                         [](std::uint32_t /*other*/) { return false; });
    }
  }

  void run(Subsets& subsets) {
    for (Rule& longer : rules_) {
      for (const ItemsetId part : subsets.proper(longer.antecedent)) {
        if (Rule* shorter = find(part, longer.consequent))
          judge(*shorter, longer, &Rule::antecedent);
      }
      for (const ItemsetId part : subsets.proper(longer.consequent)) {
        if (Rule* shorter = find(longer.antecedent, part))
          judge(*shorter, longer, &Rule::consequent);
      }
    }
  }

 private:
  Rule* find(ItemsetId antecedent, ItemsetId consequent) const {
    const auto at = index_.find(hash_of(antecedent, consequent), [&](std::uint32_t other) {
      return rules_[other].antecedent == antecedent && rules_[other].consequent == consequent;
    });
    return at ? &rules_[*at] : nullptr;
  }

  // `side` is that on which they differ.
  void judge(Rule& shorter, Rule& longer, ItemsetId Rule::* side) const {
    // In proportion to the lifts: what the rules share cancels out.
    const std::uint64_t shorter_lift = std::uint64_t{shorter.count} * itemsets_[longer.*side].count;
    const std::uint64_t longer_lift = std::uint64_t{longer.count} * itemsets_[shorter.*side].count;
    const bool longer_lifts_more = lift_factor_.passed_by(longer_lift, shorter_lift);
    const bool shorter_lifts_more = lift_factor_.passed_by(shorter_lift, longer_lift);
    const bool supports_alike = !support_factor_.passed_by(shorter.count, longer.count);
    const bool in_antecedent = side == &Rule::antecedent;

    if (longer.kind == Kind::cause && in_antecedent) {  // condition 1
      longer.is_pruned |= !longer_lifts_more;
      shorter.is_pruned |= longer_lifts_more && supports_alike;
    } else if (longer.kind == Kind::characteristic && !in_antecedent) {  // condition 2
      shorter.is_pruned |= !shorter_lifts_more && supports_alike;
      longer.is_pruned |= shorter_lifts_more;
    } else {  // conditions 3 and 4
      longer.is_pruned |= !longer_lifts_more;
    }
  }

  std::vector<Rule>& rules_;
  const Itemsets& itemsets_;
  Ratio lift_factor_;
  Ratio support_factor_;
  HashIndex index_;
};

// For each itemset that a kept rule has as a side, its place in alphabetical order.
std::vector<std::uint32_t> alphabetical_places(const RuleSet& set) {
  std::vector<std::uint32_t> places(set.itemsets.size());
  std::vector<std::pair<std::vector<std::string_view>, ItemsetId>> sides;
  for (const Rule& rule : set.kept) {
    for (const ItemsetId side : {rule.antecedent, rule.consequent}) {
      if (places[side]++ == 0) sides.emplace_back(set.names_in(side), side);
    }
  }
  std::ranges::sort(sides);
  for (std::uint32_t place = 0; place < sides.size(); ++place) places[sides[place].second] = place;
  return places;
}

}  // namespace

double RuleSet::support(const Rule& rule) const {
  return static_cast<double>(rule.count) / transactions();
}

double RuleSet::confidence(const Rule& rule) const {
  return static_cast<double>(rule.count) / itemsets[rule.antecedent].count;
}

double RuleSet::lift(const Rule& rule) const {
  return static_cast<double>(rule.count) * transactions() /
         (static_cast<double>(itemsets[rule.antecedent].count) * itemsets[rule.consequent].count);
}

std::vector<std::string_view> RuleSet::names_in(ItemsetId itemset) const {
  std::vector<std::string_view> found;
  const std::vector<Item> items = items_of(itemsets, itemset);
  found.reserve(items.size());
  for (const Item item : items) found.emplace_back(names[item]);
  std::ranges::sort(found);
  return found;
}

RuleSet mine_rules(const Transactions& transactions, Item keyword, const Thresholds& thresholds) {
  const auto min_count = static_cast<Count>(Ratio(thresholds.min_support).of(transactions.size()));
  RuleSet set{transactions.names(),
              frequent_itemsets(transactions, min_count, thresholds.max_items, thresholds.limit)};
  const std::vector<bool> has_keyword = find_keyword(set.itemsets, keyword, thresholds.limit);
  Subsets subsets(set.itemsets);
  std::vector<Rule> rules = rules_of(set.itemsets, has_keyword, thresholds, subsets);
  if (thresholds.prune) Pruner(rules, set.itemsets, thresholds).run(subsets);
  for (const Rule& rule : rules) (rule.is_pruned ? set.pruned : set.kept).push_back(rule);
  const std::vector<std::uint32_t> places = alphabetical_places(set);
  std::ranges::sort(set.kept, {}, [&](const Rule& rule) {
    return std::tuple(rule.kind, -set.lift(rule), -set.confidence(rule), -std::int64_t{rule.count},
                      places[rule.antecedent], places[rule.consequent]);
  });
  return set;
}

}  // namespace berth::mining
