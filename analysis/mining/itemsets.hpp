// Frequent itemsets, by FP-Growth (Han, Pei and Yin, SIGMOD 2000).
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "analysis/mining/transactions.hpp"

namespace berth::mining {

using ItemsetId = std::uint32_t;

// `item` added to the itemset `rest`. Every itemset adds its items in the same order, so that its
// subsets can be found by following that order.
struct Itemset {
  ItemsetId rest = 0;
  Item item = 0;
  Count count = 0;
};

inline constexpr ItemsetId kEmptyItemset = 0;

// The empty itemset, and then each frequent one after its `rest`.
using Itemsets = std::vector<Itemset>;

std::vector<Item> items_of(const Itemsets& itemsets, ItemsetId id);

// Says what there is too much of: "more than 1,000 frequent itemsets".
struct TooMany : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr std::int64_t kLargestLimit = 1'000'000'000;

// Those of up to `max_items` items that are in `min_count` transactions or more, and in one at
// least. Throws TooMany as soon as there are more than `limit`, which is at most kLargestLimit.
Itemsets frequent_itemsets(const Transactions& transactions, Count min_count,
                           std::int64_t max_items, std::int64_t limit);

}  // namespace berth::mining
