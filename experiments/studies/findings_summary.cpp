#include <algorithm>

#include "experiments/studies/findings.hpp"

namespace berth::mining {
namespace {

void set_names(const Summary::Key& key, std::span<const std::string_view> names) {
  key.set(Summary::List());
  for (std::size_t at = 0; at < names.size(); ++at) key[at].set(names[at]);
}

void set_rules(const Summary::Key& list, const RuleSet& rules, std::span<const Rule> shown) {
  list.set(Summary::List());
  for (std::size_t at = 0; const Rule& rule : shown) {
    const Summary::Key key = list[at++];
    set_names(key["antecedent"], rules.names_in(rule.antecedent));
    set_names(key["consequent"], rules.names_in(rule.consequent));
    key["support"].set(rules.support(rule));
    key["confidence"].set(rules.confidence(rule));
    key["lift"].set(rules.lift(rule));
  }
}

}  // namespace

std::span<const Rule> kept_of(const Findings& findings, Kind kind) {
  return std::ranges::equal_range(findings.rules.kept, kind, {}, &Rule::kind);
}

std::vector<Rule> first_of(const Findings& findings, Kind kind, std::size_t top) {
  std::vector<Rule> first;
  for (const bool alone : {true, false}) {
    for (const Rule& rule : kept_of(findings, kind)) {
      if (first.size() == top) return first;
      const ItemsetId side = kind == Kind::cause ? rule.consequent : rule.antecedent;
      if ((findings.rules.itemsets[side].rest == kEmptyItemset) == alone) first.push_back(rule);
    }
  }
  return first;
}

double share_of(const Findings& findings, const ListedItem& item) {
  return static_cast<double>(item.facts.count) / findings.rules.transactions();
}

std::int64_t mined_rules(const RuleSet& rules) {
  return std::ssize(rules.kept) + std::ssize(rules.pruned);
}

std::vector<std::string_view> dropped_items(const Findings& findings) {
  std::vector<std::string_view> names;
  for (const ListedItem& item : findings.items) {
    if (item.is_dropped) names.emplace_back(item.facts.name);
  }
  return names;
}

Summary summarize(const Findings& findings, std::size_t top) {
  const RuleSet& rules = findings.rules;
  const Thresholds& thresholds = findings.thresholds;
  Summary summary;
  summary["format"].set(kResultFormat);
  summary["synthetic"].set(findings.synthetic);
  summary["transactions"].set(std::int64_t{rules.transactions()});
  summary["left_out"].set(findings.left_out);
  summary["keyword"]["item"].set(findings.keyword.facts.name);
  summary["keyword"]["count"].set(std::int64_t{findings.keyword.facts.count});
  summary["keyword"]["support"].set(share_of(findings, findings.keyword));
  const Summary::Key limits = summary["thresholds"];
  limits["min_support"].set(thresholds.min_support);
  limits["min_confidence"].set(thresholds.min_confidence);
  limits["min_lift"].set(thresholds.min_lift);
  limits["max_items"].set(thresholds.max_items);
  limits["prune"].set(thresholds.prune);
  limits["lift_factor"].set(thresholds.lift_factor);
  limits["support_factor"].set(thresholds.support_factor);
  summary["items"].set(std::int64_t{std::ssize(rules.names)});
  set_names(summary["dropped"], dropped_items(findings));
  summary["itemsets"].set(std::int64_t{std::ssize(rules.itemsets) - 1});
  summary["rules"]["before_pruning"].set(mined_rules(rules));
  summary["rules"]["kept"].set(std::int64_t{std::ssize(rules.kept)});
  for (const Kind kind : kKinds)
    summary["rules"][name_of(kind)].set(std::int64_t{std::ssize(kept_of(findings, kind))});
  for (const Kind kind : kKinds)
    set_rules(summary["top"][name_of(kind)], rules, first_of(findings, kind, top));
  summary["bins"].set(Summary::Group());
  for (const ListedItem& item : findings.items) {
    const std::optional<Bin>& bin = item.facts.bin;
    if (!bin) continue;
    const Summary::Key key = summary["bins"][item.facts.name];
    key["from"].set(bin->from);
    key["to"].set(bin->to);
    key["includes_to"].set(bin->includes_to);
    key["unit"].set(item.unit);
    key["count"].set(std::int64_t{item.facts.count});
  }
  return summary;
}

}  // namespace berth::mining
