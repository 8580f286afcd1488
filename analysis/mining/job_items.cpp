#include "analysis/mining/job_items.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "analysis/mining/ratio.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "workloads/usage/usage.hpp"

namespace berth::mining {
namespace {

// "SM Util = 0%" may be typed as sm_util=0%.
std::string plain(std::string_view name) {
  std::string letters;
  for (const char letter : name) {
    if (letter != ' ' && letter != '_' && letter != '-') letters += lower_case(letter);
  }
  return letters;
}

struct ShortName {
  std::string_view typed;
  std::string_view feature;
  std::string_view item;  // empty for the highest bin
};

constexpr std::array kShortNames{ShortName{kIdleKeyword, kGpuUse, "SM Util = 0%"},
                                 ShortName{"idlegpu", kGpuUse, "SM Util = 0%"},
                                 ShortName{kFailedKeyword, kStatus, "Failed"},
                                 ShortName{"jobfailure", kStatus, "Failed"},
                                 ShortName{kKilledKeyword, kStatus, "Killed"},
                                 ShortName{"jobkilled", kStatus, "Killed"},
                                 ShortName{kLongWaitKeyword, kWait, ""}};

std::string unknown_keyword(std::string_view keyword, std::span<const std::string_view> names) {
  if (keyword.empty()) return "expected --keyword, with the item to explain";
  return fmt::format("found the keyword {}, which is no item{}", in_quotes(keyword),
                     did_you_mean(keyword, names));
}

std::string why_missing(std::string_view feature, std::string_view format) {
  if (format == kRunFormat && feature != kWait)
    return "a run records neither usage nor exit status; give its trace, or ask for long-wait";
  if (feature == kStatus) return "the trace has no status column, or it is empty";
  if (feature == kWait) return "the trace has no job with both a submit and a start time";
  return lack_of_usage(format);
}

// The place of the name that is `typed`, or else of the only one that is but for its spelling.
std::optional<std::size_t> place_of(std::string_view typed,
                                    std::span<const std::string_view> names) {
  const auto exact = std::ranges::find(names, typed);
  if (exact != names.end()) return exact - names.begin();
  const auto is_alike = [sought = plain(typed)](auto name) { return plain(name) == sought; };
  if (std::ranges::count_if(names, is_alike) != 1) return std::nullopt;
  return std::ranges::find_if(names, is_alike) - names.begin();
}

std::vector<std::string_view> names_of(const Encoding& encoding) {
  std::vector<std::string_view> names;
  for (const ItemFacts& item : encoding.items) {
    if (item.count > 0) names.emplace_back(item.name);
  }
  return names;
}

class Itemizer {
 public:
  Itemizer(const Trace& trace, std::vector<JobId> sample, const FeatureOptions& options)
      : trace_(trace),
        options_(options),
        sample_(std::move(sample)),
        features_(features_of(trace, options)) {
    for (const std::string& name : options.with) ask_for(feature_named(name));
    for (const std::string& name : options.without) feature_named(name).is_usual = false;
    for (Feature& feature : features_)
      feature.is_usual &= feature.at_submission || !options.only_at_submission;
  }

  JobItems run(std::string_view typed) && {
    const auto [own, keyword] = find_keyword(typed);
    JobItems result;
    if (!options_.all_jobs) {
      const Encoding encoding = encoded(*own);
      result.left_out = static_cast<std::int64_t>(std::erase_if(
          sample_, [&](JobId job) { return encoding.item_of[job] == Encoding::kUnknown; }));
    }
    for (const Feature& feature : features_) {
      if (feature.is_usual || &feature == own) result.encodings.push_back(encoded(feature));
    }
    fill(result);
    const std::vector<std::string>& names = result.transactions.names();
    result.keyword = static_cast<Item>(std::ranges::find(names, keyword) - names.begin());
    if (result.keyword == names.size()) {
      throw InputError(
          fmt::format("the keyword {} is in over {:g}% of the jobs, so it is dropped like any item "
                      "that common; raise --max-share to keep it",
                      in_quotes(keyword), options_.max_share * 100));
    }
    return result;
  }

 private:
  struct Keyword {
    const Feature* feature;
    std::string item;
  };

  Encoding encoded(const Feature& feature) const {
    return encode(feature, trace_.workload, sample_, options_);
  }

  Feature& feature_named(std::string_view name) {
    std::vector<std::string_view> names(features_.size());
    std::ranges::transform(features_, names.begin(), &Feature::name);
    if (const auto place = place_of(name, names)) return features_[*place];
    throw InputError(fmt::format("found the feature {}, expected one that this trace has: {}{}",
                                 in_quotes(name), list_of(names, names.size()),
                                 did_you_mean(name, names)));
  }

  void ask_for(Feature& feature) const {
    if (options_.only_at_submission && !feature.at_submission) {
      throw InputError(fmt::format("found the feature {}, expected one that is known at submission",
                                   in_quotes(feature.name)));
    }
    feature.is_usual = true;
  }

  Keyword find_short(const ShortName& name, std::string_view typed) const {
    const auto feature = std::ranges::find(features_, name.feature, &Feature::name);
    if (feature == features_.end()) {
      throw InputError(fmt::format("the keyword {}: {}", in_quotes(typed),
                                   why_missing(name.feature, trace_.format)));
    }
    const Encoding encoding = encoded(*feature);
    const std::vector<std::string_view> names = names_of(encoding);
    if (name.item.empty() && names.size() > 1) return {&*feature, std::string(names.back())};
    if (std::ranges::count(names, name.item) > 0) return {&*feature, std::string(name.item)};
    const std::string finding = name.item.empty()
                                    ? "no job waits longer than another"
                                    : fmt::format("no job has {}", in_quotes(name.item));
    throw InputError(fmt::format(
        "the keyword {} has nothing to explain: {}{}{}", in_quotes(typed), finding,
        names.empty() || name.item.empty() ? "" : ", only " + list_of(names),
        name.feature == kGpuUse ? "; --idle-percent counts a low utilisation as 0%" : ""));
  }

  Keyword find_keyword(std::string_view typed) const {
    const auto* name = std::ranges::find(kShortNames, plain(typed),
                                         [](const ShortName& known) { return plain(known.typed); });
    if (name != kShortNames.end()) return find_short(*name, typed);
    std::string listing;
    std::vector<std::string> known(kShortKeywords.begin(), kShortKeywords.end());
    for (const Feature& feature : features_) {
      const Encoding encoding = encoded(feature);
      const std::vector<std::string_view> names = names_of(encoding);
      if (const auto place = place_of(typed, names)) return {&feature, std::string(names[*place])};
      if (!feature.is_usual || names.empty()) continue;
      listing += "\n  " + list_of(names);
      known.insert(known.end(), names.begin(), names.end());
    }
    const std::vector<std::string_view> names(known.begin(), known.end());
    throw InputError(fmt::format("{}\n  The short names are {}. The items are:{}",
                                 unknown_keyword(typed, names), list_of(kShortKeywords), listing));
  }

  void fill(JobItems& result) const {
    const Ratio max_share(options_.max_share);
    std::vector<std::vector<std::optional<Item>>> items(result.encodings.size());
    for (std::size_t at = 0; at < items.size(); ++at) {
      for (std::int32_t place = 0; const ItemFacts& facts : result.encodings[at].items) {
        const JobItems::Source source{at, place++};
        std::optional<Item>& item = items[at].emplace_back();
        if (facts.count == 0 || max_share.passed_by(facts.count, sample_.size())) continue;
        item = result.transactions.add_item(facts.name);
        result.sources.push_back(source);
      }
    }
    for (const JobId job : sample_) {
      for (std::size_t at = 0; at < items.size(); ++at) {
        const std::int32_t place = result.encodings[at].item_of[job];
        if (const auto item = place >= 0 ? items[at][place] : std::nullopt)
          result.transactions.put(*item);
      }
      result.transactions.end_transaction();
    }
  }

  const Trace& trace_;
  const FeatureOptions& options_;
  std::vector<JobId> sample_;
  std::vector<Feature> features_;
};

}  // namespace

std::optional<bool> JobItems::has(JobId job, Item item) const {
  const std::int32_t found = encoding_of(item).item_of[job];
  return found == Encoding::kUnknown ? std::nullopt : std::optional(found == sources[item].item);
}

JobItems items_of_jobs(const Trace& trace, std::vector<JobId> sample, std::string_view keyword,
                       const FeatureOptions& options) {
  return Itemizer(trace, std::move(sample), options).run(keyword);
}

Item find_item(const Transactions& transactions, std::string_view keyword) {
  constexpr std::size_t kMaxListed = 200;
  std::vector<std::string_view> names(transactions.names().begin(), transactions.names().end());
  if (const auto place = place_of(keyword, names); place && !keyword.empty())
    return static_cast<Item>(*place);
  std::vector<Item> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](Item item) { return transactions.counts()[item]; });
  for (std::size_t at = 0; at < order.size(); ++at) names[at] = transactions.names()[order[at]];
  throw InputError(fmt::format("{}\n  The items are: {}", unknown_keyword(keyword, names),
                               list_of(names, kMaxListed)));
}

}  // namespace berth::mining
