// The CSV files of `berth rules`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "experiments/studies/findings.hpp"
#include "io/tables/csv_writer.hpp"

namespace berth::mining {
namespace {

std::string cell_of(const RuleSet& rules, ItemsetId itemset) {
  return fmt::format("{}",
                     fmt::join(rules.names_in(itemset), std::string_view(&kItemSeparator, 1)));
}

report::CsvWriter writer_to(OutputFile& file) {
  return report::CsvWriter([&file](std::string_view chunk) { file.append(chunk); });
}

}  // namespace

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
