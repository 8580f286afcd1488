#include "experiments/studies/findings.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "analysis/mining/ratio.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace berth::mining {
namespace {

namespace fs = std::filesystem;

void mine(Findings& findings, const Transactions& transactions, Item keyword) {
  const Thresholds& thresholds = findings.thresholds;
  try {
    findings.rules = mine_rules(transactions, keyword, thresholds);
  } catch (const TooMany& excess) {
    throw InputError(
        fmt::format("a support of {} with up to {} items gives {}; raise --min-support or lower "
                    "--max-items, or raise --limit if there is memory and time for more",
                    thresholds.min_support, thresholds.max_items, excess.what()));
  }
  const Count count = transactions.counts()[keyword];
  const std::string share =
      fmt::format("{} is in {} of the {}s", in_quotes(findings.keyword.facts.name),
                  format_percent(static_cast<double>(count) / transactions.size()), findings.noun);
  if (!Ratio(thresholds.min_support).reached_by(count, transactions.size())) {
    findings.warnings.push_back(
        fmt::format("{}, so no rule can have a support of {}; lower --min-support", share,
                    thresholds.min_support));
  } else if (findings.rules.kept.empty()) {
    findings.warnings.push_back(fmt::format(
        "{}, but no rule reaches the thresholds; lower --min-support or --min-lift", share));
  }
}

}  // namespace

Findings mine_trace(const Trace& trace, std::string source, const Query& query) {
  std::vector<JobId> jobs(trace.workload.jobs().size());
  std::iota(jobs.begin(), jobs.end(), 0);
  const JobItems items = items_of_jobs(trace, std::move(jobs), query.keyword, query.features);
  Findings findings{std::move(source), "job", trace.synthetic, query.thresholds};
  const Ratio max_share(query.features.max_share);
  for (const Encoding& encoding : items.encodings) {
    for (const ItemFacts& facts : encoding.items) {
      if (facts.count == 0) continue;
      findings.items.push_back({encoding.feature, encoding.unit, facts,
                                max_share.passed_by(facts.count, items.transactions.size())});
    }
  }
  const Encoding& own = items.encoding_of(items.keyword);
  findings.keyword = {own.feature, own.unit, own.items[items.sources[items.keyword].item]};
  findings.left_out = items.left_out;
  mine(findings, items.transactions, items.keyword);
  return findings;
}

Findings mine_baskets(const fs::path& file, const Query& query) {
  const Transactions baskets = read_baskets(file);
  const Item keyword = find_item(baskets, query.keyword);
  Findings findings{file.filename().string(), "basket", false, query.thresholds};
  findings.items.reserve(baskets.names().size());
  for (Item item = 0; item < baskets.names().size(); ++item)
    findings.items.push_back(
        {.facts = {.name = baskets.names()[item], .count = baskets.counts()[item]}});
  findings.keyword = findings.items[keyword];
  const auto unclear = std::ranges::find_if(baskets.names(), [](const std::string& name) {
    return name.find(kItemSeparator) != std::string::npos;
  });
  if (unclear != baskets.names().end()) {
    findings.warnings.push_back(
        fmt::format("the item {} holds a '{}', which also joins the items in rules.csv",
                    in_quotes(*unclear), kItemSeparator));
  }
  mine(findings, baskets, keyword);
  return findings;
}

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

}  // namespace berth::mining
