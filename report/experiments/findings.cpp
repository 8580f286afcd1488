// Association rules in the terminal and as a report.
#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "report/experiments/studies.hpp"
#include "report/wording.hpp"

namespace berth::mining {
namespace {

constexpr std::size_t kLeastRulesInReport = 50;
constexpr std::size_t kMaxItemsInReport = 200;

// "[4, 16) cores", "6 cores", "12 with 1 to 9 jobs"
std::string meaning_of(const ListedItem& item) {
  const std::optional<Bin>& bin = item.facts.bin;
  if (!bin) return item.facts.note;
  const bool is_span = item.unit == "s";
  const auto edge = [&](double value) {
    return is_span ? format_span(value) : format_number(value, 4);
  };
  std::string range =
      bin->from == bin->to
          ? edge(bin->from)
          : fmt::format("[{}, {}{}", edge(bin->from), edge(bin->to), bin->includes_to ? ']' : ')');
  if (is_span || item.unit.empty()) return range;
  return fmt::format("{}{}{}", range, item.unit == "%" ? "" : " ", item.unit);
}

std::string describe_keyword(const Findings& findings) {
  const ListedItem& keyword = findings.keyword;
  const std::string meaning = meaning_of(keyword);
  const bool says_it = meaning.empty() || keyword.facts.name.ends_with(meaning);
  return fmt::format("{}{}, in {} ({})", keyword.facts.name, says_it ? "" : ": " + meaning,
                     counted(keyword.facts.count, findings.noun),
                     format_percent(share_of(findings, keyword)));
}

std::string describe_transactions(const Findings& findings) {
  std::string all = counted(findings.rules.transactions(), findings.noun);
  if (findings.left_out == 0) return all;
  return fmt::format("{}; {} more left out, whose {} is unknown", all,
                     format_count(findings.left_out), findings.keyword.feature);
}

std::string describe_thresholds(const Thresholds& thresholds) {
  return fmt::format(
      "support {}, lift {}, {}up to {} items", thresholds.min_support, thresholds.min_lift,
      thresholds.min_confidence > 0 ? fmt::format("confidence {}, ", thresholds.min_confidence)
                                    : "",
      thresholds.max_items);
}

report::Table rule_table(const Findings& findings, Kind kind, std::size_t top) {
  const RuleSet& rules = findings.rules;
  const std::span<const Rule> all = kept_of(findings, kind);
  report::Table table{fmt::format("{} of {}", kind == Kind::cause ? "Causes" : "Characteristics",
                                  findings.keyword.facts.name),
                      top < all.size() ? fmt::format("{} of {}; rules.csv has all", top,
                                                     format_count(std::ssize(all)))
                                       : "",
                      {"Rule", "Antecedent", "Consequent", "Support", "Confidence", "Lift"}};
  const auto side = [&](ItemsetId id) {
    return fmt::to_string(fmt::join(rules.names_in(id), ", "));
  };
  for (const Rule& rule : first_of(findings, kind, top)) {
    table.rows.push_back(
        {fmt::format("{}{}", kind == Kind::cause ? 'C' : 'A', table.rows.size() + 1),
         side(rule.antecedent), side(rule.consequent), fmt::format("{:.3f}", rules.support(rule)),
         fmt::format("{:.2f}", rules.confidence(rule)), fmt::format("{:.2f}", rules.lift(rule))});
  }
  return table;
}

// The rule comes last, since it is as long as it likes.
std::string as_lines(const report::Table& table) {
  constexpr std::string_view kLine = "{:<5}{:>7}  {:>10}  {:>6}  {}\n";
  std::string text = '\n' + printable(table.title) + (table.rows.empty() ? ": none\n" : "\n");
  if (table.rows.empty()) return text;
  text += fmt::format(kLine, "", "support", "confidence", "lift", "rule");
  for (const auto& row : table.rows)
    text +=
        fmt::format(kLine, row[0], row[3], row[4], row[5], printable(row[1] + "  =>  " + row[2]));
  return table.caption.empty() ? text : text + table.caption + '\n';
}

// A line for each feature that has bins or classes.
std::string bin_lines(const Findings& findings) {
  std::string text;
  std::string_view feature;
  for (const ListedItem& item : findings.items) {
    const std::string meaning = meaning_of(item);
    if (meaning.empty()) continue;
    const std::string& name = item.facts.name;
    text += item.feature == feature ? "; " : fmt::format("\n{:<14}", item.feature);
    feature = item.feature;
    const std::string bin = item.facts.bin ? name.substr(name.rfind(' ') + 1) : name + ':';
    text += bin.starts_with('0') ? meaning : fmt::format("{} {}", bin, meaning);
  }
  return text.empty() ? text : "\nBins" + text + '\n';
}

report::Section scatter_section(const Findings& findings) {
  const RuleSet& rules = findings.rules;
  report::ScatterChart after{.x = {"Support", "%"},
                             .y = {.label = "Lift", .from_zero = false},
                             .shade_label = "Confidence"};
  const auto add = [&](report::ScatterChart& chart, std::span<const Rule> more) {
    chart.points.reserve(chart.points.size() + more.size());
    for (const Rule& rule : more)
      chart.points.push_back({100 * rules.support(rule), rules.lift(rule), rules.confidence(rule)});
  };
  add(after, rules.kept);
  report::ScatterChart before = after;
  add(before, rules.pruned);
  if (!before.points.empty()) {
    const auto [left, right] = std::ranges::minmax(before.points, {}, &report::ScatterPoint::x);
    const auto [low, high] = std::ranges::minmax(before.points, {}, &report::ScatterPoint::y);
    before.in_view = after.in_view = {{left.x, low.y}, {right.x, high.y}};
  }
  report::Section section{.title = "Support and lift"};
  section.items.emplace_back(report::Figure{"rules_before_pruning", "Before pruning",
                                            counted(mined_rules(rules), "rule"), std::move(before),
                                            "No rules"});
  if (findings.thresholds.prune) {
    section.items.emplace_back(report::Figure{"rules_after_pruning", "After pruning",
                                              counted(std::ssize(rules.kept), "rule"),
                                              std::move(after), "No rules"});
  }
  return section;
}

report::Table item_table(const Findings& findings) {
  report::Table table{"Items and bin edges", "", {"Item", "Stands for", "Count", "Share", "Note"}};
  // Of more than there is room for, the rarest give way.
  std::vector<Count> counts(findings.items.size());
  std::ranges::transform(findings.items, counts.begin(),
                         [](const ListedItem& item) { return item.facts.count; });
  std::ranges::sort(counts, std::greater());
  const Count too_rare = counts.size() > kMaxItemsInReport ? counts[kMaxItemsInReport] : 0;
  for (const ListedItem& item : findings.items) {
    if (item.facts.count <= too_rare) continue;
    table.rows.push_back({item.facts.name, meaning_of(item), format_count(item.facts.count),
                          format_percent(share_of(findings, item)),
                          item.is_dropped ? "dropped as too common" : ""});
  }
  if (too_rare > 0)
    table.caption = fmt::format("The {} commonest; items.csv has all", table.rows.size());
  return table;
}

}  // namespace

std::string terminal_summary(const Findings& findings, std::size_t top) {
  const RuleSet& rules = findings.rules;
  std::string text =
      labelled_line("Input", findings.source + ": " + describe_transactions(findings));
  text += labelled_line("Keyword", describe_keyword(findings));
  text += labelled_line(
      "Mined", "{} of {} ({})", counted(std::ssize(rules.itemsets) - 1, "frequent itemset"),
      counted(std::ssize(rules.names), "item"), describe_thresholds(findings.thresholds));
  text += labelled_line(
      "Rules", findings.thresholds.prune
                   ? fmt::format("{} before pruning, {} after", format_count(mined_rules(rules)),
                                 format_count(std::ssize(rules.kept)))
                   : format_count(mined_rules(rules)) + ", not pruned");
  if (const auto dropped = dropped_items(findings); !dropped.empty())
    text += labelled_line("Dropped", "{} (too common)", fmt::join(dropped, ", "));
  for (const Kind kind : kKinds) text += as_lines(rule_table(findings, kind, top));
  return text + bin_lines(findings);
}

report::Page findings_report(const Findings& findings, std::size_t top) {
  const RuleSet& rules = findings.rules;
  const std::string noun(findings.noun);
  report::Section tables{
      "Rules",
      fmt::format("Support is the share of {0}s with both sides, and confidence the share of those "
                  "with the antecedent that have the consequent. Lift is how many times likelier "
                  "the consequent is "
                  "there than among all {0}s. A rule shows an association, and proves no cause.",
                  noun)};
  for (const Kind kind : kKinds)
    tables.items.emplace_back(rule_table(findings, kind, std::max(top, kLeastRulesInReport)));
  return {.title = fmt::format("Rules for {} in {}", findings.keyword.facts.name, findings.source),
          .subtitle = fmt::format("{}. Keyword: {}.", describe_transactions(findings),
                                  describe_keyword(findings)),
          .caveats = caveats_if_synthetic(findings.synthetic),
          .headlines = {{"With the keyword", format_percent(share_of(findings, findings.keyword)),
                         "of " + counted(rules.transactions(), noun)},
                        {"Frequent itemsets", format_count(std::ssize(rules.itemsets) - 1),
                         describe_thresholds(findings.thresholds)},
                        {"Rules", format_count(std::ssize(rules.kept)),
                         findings.thresholds.prune
                             ? fmt::format("of {} before pruning", format_count(mined_rules(rules)))
                             : "not pruned"}},
          .sections = {scatter_section(findings), std::move(tables),
                       with_warnings({"Details", "", {item_table(findings)}}, findings.warnings)},
          .footer = footer()};
}

}  // namespace berth::mining
