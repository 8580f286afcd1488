// What `berth rules` finds.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "analysis/mining/job_items.hpp"
#include "analysis/mining/rules.hpp"
#include "io/results/result_folder.hpp"
#include "run/summary.hpp"

namespace berth::mining {

struct Query {
  std::string keyword{};
  Thresholds thresholds{};
  FeatureOptions features{};
};

struct ListedItem {
  std::string feature{};  // empty for baskets
  std::string_view unit{};
  ItemFacts facts{};
  bool is_dropped = false;
};

struct Findings {
  std::string source{};
  std::string_view noun{};  // of a transaction: "job" or "basket"
  bool synthetic = false;
  Thresholds thresholds{};
  std::vector<ListedItem> items{};  // those that any transaction has; a feature's stand together
  ListedItem keyword{};
  std::int64_t left_out = 0;  // jobs for which the keyword's feature is unknown
  RuleSet rules{};
  std::vector<std::string> warnings{};
};

// These throw InputError, with advice if the thresholds give too much.
Findings mine_trace(const Trace& trace, std::string source, const Query& query);
Findings mine_baskets(const std::filesystem::path& file, const Query& query);

// The jobs of a run, with their simulated times as if they were recorded.
Trace read_run(const std::filesystem::path& folder);

// rules.csv and items.csv
void write_tables(const Findings& findings, ResultFolder& folder);
void write_itemsets(const Findings& findings, ResultFolder& folder);

inline constexpr std::array kKinds{Kind::cause, Kind::characteristic};

std::span<const Rule> kept_of(const Findings& findings, Kind kind);

// Rules with the keyword alone on its side come first: the others have higher lifts, but say less.
std::vector<Rule> first_of(const Findings& findings, Kind kind, std::size_t top);

// The share of transactions that have the item.
double share_of(const Findings& findings, const ListedItem& item);

// How many there were before pruning.
std::int64_t mined_rules(const RuleSet& rules);

std::vector<std::string_view> dropped_items(const Findings& findings);

// It gives the first `top` rules of either kind.
Summary summarize(const Findings& findings, std::size_t top);

}  // namespace berth::mining
