#include "analysis/mining/prediction.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/mining/job_items.hpp"
#include "base/error.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth::mining {
namespace {

void note(Score& score, bool is_match, std::optional<bool> has_keyword) {
  if (!has_keyword) return;
  ++score.judged;
  score.with_keyword += *has_keyword ? 1 : 0;
  score.matched += is_match ? 1 : 0;
  score.right += is_match && *has_keyword ? 1 : 0;
}

}  // namespace

Prediction predict(const Trace& trace, Time split, std::string_view keyword,
                   const Thresholds& thresholds, FeatureOptions options) {
  const std::span<const Job> jobs = trace.workload.jobs();
  std::vector<JobId> earlier;
  std::vector<JobId> later;
  for (JobId id = 0; id < jobs.size(); ++id) {
    if (is_later(jobs[id], split)) {
      later.push_back(id);
    } else if (const auto end = recorded_end(jobs[id]); end && *end <= split) {
      earlier.push_back(id);
    }
  }
  if (earlier.empty() || later.empty()) {
    throw InputError(fmt::format(
        "found {} jobs that end by the split at {} s and {} that are submitted from then on, "
        "expected some of each",
        earlier.size(), to_seconds(split), later.size()));
  }

  options.only_at_submission = true;
  const JobItems items = items_of_jobs(trace, std::move(earlier), keyword, options);
  const RuleSet set = mine_rules(items.transactions, items.keyword, thresholds);
  Prediction result{.keyword = set.names[items.keyword],
                    .is_about_gpus = items.encoding_of(items.keyword).feature == kGpuUse,
                    .mined_jobs = set.transactions(),
                    .later_jobs = std::ssize(later),
                    .matches = std::vector<bool>(jobs.size())};
  for (const Rule& rule : set.kept) {
    if (rule.kind != Kind::cause || set.itemsets[rule.consequent].rest != kEmptyItemset) continue;
    Predictor predictor{fmt::format("{}", fmt::join(set.names_in(rule.antecedent), ", ")),
                        set.support(rule), set.confidence(rule), set.lift(rule)};
    const std::vector<Item> needed = items_of(set.itemsets, rule.antecedent);
    for (const JobId job : later) {
      const bool is_match =
          std::ranges::all_of(needed, [&](Item item) { return items.has(job, item) == true; });
      note(predictor.score, is_match, items.has(job, items.keyword));
      if (is_match) result.matches[job] = true;
    }
    result.rules.push_back(std::move(predictor));
  }
  for (const JobId job : later)
    note(result.score, result.matches[job], items.has(job, items.keyword));
  return result;
}

}  // namespace berth::mining
