// What `berth rules` writes: its summary and its CSV files.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "experiments/studies/findings.hpp"
#include "io/tables/csv_writer.hpp"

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

std::string cell_of(const RuleSet& rules, ItemsetId itemset) {
  return fmt::format("{}",
                     fmt::join(rules.names_in(itemset), std::string_view(&kItemSeparator, 1)));
}

report::CsvWriter writer_to(OutputFile& file) {
  return report::CsvWriter([&file](std::string_view chunk) { file.append(chunk); });
}

}  // namespace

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

void write_tables(const Findings& findings, ResultFolder& folder) {
  const RuleSet& rules = findings.rules;
  report::CsvWriter csv = writer_to(folder.file("rules.csv"));
  csv.row("kind", "antecedent", "consequent", "support", "confidence", "lift");
  for (const Rule& rule : rules.kept) {
    csv.row(name_of(rule.kind), cell_of(rules, rule.antecedent), cell_of(rules, rule.consequent),
            rules.support(rule), rules.confidence(rule), rules.lift(rule));
  }
  csv.finish();

  report::CsvWriter items = writer_to(folder.file("items.csv"));
  items.row("item", "feature", "count", "support", "dropped", "from", "to", "includes_to", "unit");
  for (const auto& [feature, unit, facts, is_dropped] : findings.items) {
    items.cells(facts.name, feature, facts.count,
                static_cast<double>(facts.count) / rules.transactions(), is_dropped);
    if (const auto& bin = facts.bin) {
      items.row(bin->from, bin->to, bin->includes_to, unit);
    } else {
      items.row("", "", "", "");
    }
  }
  items.finish();
}

void write_itemsets(const Findings& findings, ResultFolder& folder) {
  const RuleSet& rules = findings.rules;
  report::CsvWriter csv = writer_to(folder.file("itemsets.csv"));
  csv.row("items", "count", "support");
  for (ItemsetId id = 1; id < rules.itemsets.size(); ++id) {
    const Count count = rules.itemsets[id].count;
    csv.row(cell_of(rules, id), count, static_cast<double>(count) / rules.transactions());
  }
  csv.finish();
}

}  // namespace berth::mining
