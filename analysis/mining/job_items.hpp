// A trace as transactions, one for each job.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/mining/encoding.hpp"

namespace berth::mining {

// The keywords that mean the same in every trace.
inline constexpr std::string_view kIdleKeyword = "idle";
inline constexpr std::string_view kFailedKeyword = "failed";
inline constexpr std::string_view kKilledKeyword = "killed";
inline constexpr std::string_view kLongWaitKeyword = "long-wait";

inline constexpr std::array kShortKeywords{kIdleKeyword, kFailedKeyword, kKilledKeyword,
                                           kLongWaitKeyword};

struct JobItems {
  struct Source {
    std::size_t encoding = 0;
    std::int32_t item = 0;
  };

  std::vector<Encoding> encodings{};
  Transactions transactions{};    // without the items that are too common
  std::vector<Source> sources{};  // by item of the transactions
  Item keyword = 0;
  std::int64_t left_out = 0;  // jobs for which the keyword's feature is unknown

  const Encoding& encoding_of(Item item) const { return encodings[sources[item].encoding]; }

  // For any job of the trace, also one outside the sample. Nothing if its feature is unknown.
  std::optional<bool> has(JobId job, Item item) const;
};

// `keyword` is an item, or a short name for one. Only the jobs of `sample` shape the items and
// become transactions. Throws InputError if the keyword or a named feature is not there.
JobItems items_of_jobs(const Trace& trace, std::vector<JobId> sample, std::string_view keyword,
                       const FeatureOptions& options);

// For baskets. Throws an InputError that lists the items, the commonest first.
Item find_item(const Transactions& transactions, std::string_view keyword);

}  // namespace berth::mining
