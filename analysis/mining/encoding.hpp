// Turns one feature into items: bins of a number, or classes of users.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/mining/features.hpp"
#include "analysis/mining/transactions.hpp"

namespace berth::mining {

// From `from`, up to but without `to`; the last bin, and a special one, include `to`.
struct Bin {
  double from = 0;
  double to = 0;
  bool includes_to = false;
};

struct ItemFacts {
  std::string name{};
  std::optional<Bin> bin{};
  std::string note{};  // "12 users"
  Count count = 0;     // among the jobs that were learnt from
};

struct Encoding {
  static constexpr std::int32_t kUnknown = -2;
  static constexpr std::int32_t kNoItem = -1;

  std::string feature{};
  std::string_view unit{};
  std::vector<ItemFacts> items{};       // a number's bins rise, after the special ones
  std::vector<std::int32_t> item_of{};  // by job: a place in `items`, or one of the above
};

// Where each bin but the first begins. Equal values share a bin, so some edges may coincide, and
// the bins between those are empty. `sorted` is not empty.
std::vector<double> bin_edges(std::span<const double> sorted, std::int64_t bins);

// Edges, the standard value and who is frequent are learnt from `sample`, and applied to all jobs.
Encoding encode(const Feature& feature, const Workload& workload, std::span<const JobId> sample,
                const FeatureOptions& options);

}  // namespace berth::mining
