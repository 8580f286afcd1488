// Association rules about one keyword, pruned as in Li, Samsi, Gadepally and Tiwari, "Interpretable
// Analysis of Production GPU Clusters Monitoring Data via Association Rule Mining", IPDPS 2024.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/mining/itemsets.hpp"

namespace berth::mining {

// All are inclusive.
struct Thresholds {
  double min_support = 0.05;
  double min_confidence = 0;
  double min_lift = 1.5;
  std::int64_t max_items = 5;  // on both sides together
  bool prune = true;
  double lift_factor = 1.5;
  double support_factor = 1.5;
  std::int64_t limit = 10'000'000;  // of itemsets, and of rules

  bool operator==(const Thresholds&) const = default;
};

// A cause has the keyword in its consequent, and a characteristic in its antecedent.
enum class Kind : std::uint8_t { cause, characteristic };

constexpr std::string_view name_of(Kind kind) {
  return kind == Kind::cause ? "cause" : "characteristic";
}

struct Rule {
  ItemsetId antecedent = 0;
  ItemsetId consequent = 0;
  Count count = 0;  // of the transactions with both
  Kind kind = Kind::cause;
  bool is_pruned = false;
};

struct RuleSet {
  std::vector<std::string> names{};  // by item
  Itemsets itemsets{};
  // Causes come first, each kind by falling lift, confidence and support, and then by name.
  std::vector<Rule> kept{};
  std::vector<Rule> pruned{};  // in no order of note

  Count transactions() const { return itemsets[kEmptyItemset].count; }
  double support(const Rule& rule) const;
  double confidence(const Rule& rule) const;
  double lift(const Rule& rule) const;

  // In alphabetical order.
  std::vector<std::string_view> names_in(ItemsetId itemset) const;
};

// Throws TooMany before the work or the memory gets out of hand.
RuleSet mine_rules(const Transactions& transactions, Item keyword, const Thresholds& thresholds);

}  // namespace berth::mining
