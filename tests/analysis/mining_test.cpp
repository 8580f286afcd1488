#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "analysis/mining/encoding.hpp"
#include "analysis/mining/ratio.hpp"
#include "analysis/mining/rules.hpp"

namespace berth::mining {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

using Set = unsigned;  // a bit for each item
using Sides = std::pair<Set, Set>;
constexpr Set kKeyword = 1;

// Baskets copy one of a few patterns with some noise, so that items depend on each other.
std::vector<Set> random_baskets(std::mt19937& random, unsigned items) {
  const auto any_set = [&] { return static_cast<Set>(random() % (1U << items)); };
  std::vector<Set> patterns(1 + random() % 4);
  std::ranges::generate(patterns, any_set);
  std::vector<Set> baskets(1 + random() % 40);
  for (Set& basket : baskets) {
    const Set noise = any_set();
    basket = patterns[random() % patterns.size()];
    basket ^= noise & any_set();
  }
  return baskets;
}

Transactions transactions_of(const std::vector<Set>& baskets, unsigned items) {
  Transactions all;
  for (Item item = 0; item < items; ++item) all.add_item(std::to_string(item));
  for (const Set basket : baskets) {
    for (Item item = 0; item < items; ++item) {
      if ((basket >> item & 1U) != 0) all.put(item);
    }
    all.end_transaction();
  }
  return all;
}

bool within(Set part, Set whole) { return (part & whole) == part; }

// By set.
std::vector<std::int64_t> count_all(const std::vector<Set>& baskets, unsigned items) {
  std::vector<std::int64_t> counts(1U << items);
  for (Set set = 0; set < counts.size(); ++set)
    counts[set] = std::ranges::count_if(baskets, [&](Set basket) { return within(set, basket); });
  return counts;
}

Set set_of(const Itemsets& itemsets, ItemsetId id) {
  Set set = 0;
  for (const Item item : items_of(itemsets, id)) set |= 1U << item;
  return set;
}

std::set<Sides> sides_of(const RuleSet& set, const std::vector<Rule>& rules) {
  std::set<Sides> sides;
  for (const Rule& rule : rules) {
    EXPECT_TRUE(
        sides.emplace(set_of(set.itemsets, rule.antecedent), set_of(set.itemsets, rule.consequent))
            .second);
    EXPECT_EQ(rule.kind == Kind::cause, within(kKeyword, set_of(set.itemsets, rule.consequent)));
  }
  return sides;
}

// The paper's definitions, pair by pair. Thresholds are in tenths.
struct Paper {
  std::vector<std::int64_t> counts;
  std::int64_t min_support, min_lift, max_items, lift_factor, support_factor;

  std::int64_t both(Sides rule) const { return counts[rule.first | rule.second]; }
  std::int64_t apart(Sides rule) const { return counts[rule.first] * counts[rule.second]; }
  bool lift_reaches(Sides one, Sides other) const {
    return lift_factor * both(one) * apart(other) >= 10 * both(other) * apart(one);
  }
  bool support_reaches(Sides one, Sides other) const {
    return support_factor * both(one) >= 10 * both(other);
  }

  std::set<Sides> rules() const {
    std::set<Sides> all;
    for (Set x = 1; x < counts.size(); ++x) {
      for (Set y = 1; y < counts.size(); ++y) {
        if ((x & y) == 0 && within(kKeyword, x | y) && std::popcount(x | y) <= max_items &&
            both({x, y}) > 0 && 10 * both({x, y}) >= min_support * counts[0] &&
            10 * both({x, y}) * counts[0] >= min_lift * apart({x, y}))
          all.emplace(x, y);
      }
    }
    return all;
  }

  // Which of a rule `i` and a longer `j` is pruned, if any.
  std::optional<Sides> loser(Sides i, Sides j) const {
    const bool longer_antecedent = i.second == j.second && within(i.first, j.first);
    const bool longer_consequent = i.first == j.first && within(i.second, j.second);
    if (longer_antecedent && within(kKeyword, i.second)) {
      if (lift_reaches(i, j)) return j;
      if (support_reaches(j, i)) return i;
    }
    if (longer_consequent && within(kKeyword, i.first)) {
      if (lift_reaches(j, i) && support_reaches(j, i)) return i;
      if (!lift_reaches(j, i)) return j;
    }
    if (longer_consequent && within(kKeyword, i.second) && lift_reaches(i, j)) return j;
    if (longer_antecedent && within(kKeyword, i.first) && lift_reaches(i, j)) return j;
    return std::nullopt;
  }

  std::set<Sides> pruned(const std::set<Sides>& all) const {
    std::set<Sides> losers;
    for (const Sides& i : all) {
      for (const Sides& j : all) {
        if (const auto one = i != j ? loser(i, j) : std::nullopt) losers.insert(*one);
      }
    }
    return losers;
  }
};

TEST(Mining, ItemsetsEqualBruteForce) {
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    const auto items = static_cast<unsigned>(1 + random() % 8);
    const std::vector<Set> baskets = random_baskets(random, items);
    const auto min_count = static_cast<Count>(1 + random() % 6);
    const auto max_items = static_cast<int>(1 + random() % 8);
    const std::vector<std::int64_t> counts = count_all(baskets, items);
    std::map<Set, std::int64_t> expected{{0, counts[0]}};
    for (Set set = 1; set < counts.size(); ++set) {
      if (counts[set] >= min_count && std::popcount(set) <= max_items) expected[set] = counts[set];
    }

    const Itemsets itemsets =
        frequent_itemsets(transactions_of(baskets, items), min_count, max_items, 1000);
    std::map<Set, std::int64_t> found;
    for (ItemsetId id = 0; id < itemsets.size(); ++id)
      found[set_of(itemsets, id)] = itemsets[id].count;
    ASSERT_EQ(found, expected) << "round " << round;
    ASSERT_EQ(found.size(), itemsets.size());
  }
}

// Beyond 64 frequent items, transactions are sorted in another way.
TEST(Mining, ItemsetsOfManyItemsEqualBruteForce) {
  constexpr Item kItems = 90;
  std::mt19937 random(2);
  Transactions all;
  for (Item item = 0; item < kItems; ++item) all.add_item(std::to_string(item));
  std::map<std::set<Item>, Count> expected;
  for (int basket = 0; basket < 300; ++basket) {
    std::vector<Item> items(6);
    std::ranges::generate(items, [&] { return static_cast<Item>(random() % kItems); });
    std::set<std::set<Item>> subsets;
    for (const Item a : items) {
      all.put(a);
      for (const Item b : items) {
        for (const Item c : items) {
          if (a <= b && b <= c) subsets.insert({a, b, c});
        }
      }
    }
    all.end_transaction();
    for (const std::set<Item>& subset : subsets) ++expected[subset];
  }
  std::erase_if(expected, [](const auto& entry) { return entry.second < 2; });

  const Itemsets itemsets = frequent_itemsets(all, 2, 3, 100'000);
  ASSERT_EQ(itemsets.size(), expected.size() + 1);
  for (ItemsetId id = 1; id < itemsets.size(); ++id) {
    const std::vector<Item> items = items_of(itemsets, id);
    EXPECT_EQ(itemsets[id].count, expected[std::set(items.begin(), items.end())]);
  }
}

TEST(Mining, RulesAndPruningEqualThePapersDefinitions) {
  std::mt19937 random(3);
  const auto from = [&](std::int64_t least, unsigned choices) {
    return least + static_cast<std::int64_t>(random() % choices);
  };
  const auto tenths = [](std::int64_t count) { return static_cast<double>(count) / 10; };
  std::size_t kept = 0;
  std::size_t pruned = 0;
  for (int round = 0; round < 200; ++round) {
    const auto items = static_cast<unsigned>(from(2, 5));
    const std::vector<Set> baskets = random_baskets(random, items);
    const Paper paper{
        count_all(baskets, items), from(0, 3), from(9, 8), from(2, 4), from(10, 6), from(10, 11)};
    const RuleSet set =
        mine_rules(transactions_of(baskets, items), 0,
                   {tenths(paper.min_support), 0, tenths(paper.min_lift), paper.max_items, true,
                    tenths(paper.lift_factor), tenths(paper.support_factor)});
    std::set<Sides> expected = paper.rules();
    const std::set<Sides> losers = paper.pruned(expected);
    std::erase_if(expected, [&](Sides rule) { return losers.contains(rule); });
    ASSERT_EQ(sides_of(set, set.kept), expected) << "round " << round;
    ASSERT_EQ(sides_of(set, set.pruned), losers) << "round " << round;
    kept += expected.size();
    pruned += losers.size();
  }
  EXPECT_GT(kept, 300);
  EXPECT_GT(pruned, 300);
}

TEST(Mining, ThresholdsAreExactWhereDoublesAreNot) {
  ASSERT_GT(0.07 * 100, 7);
  EXPECT_EQ(Ratio(0.07).of(100), 7);
  EXPECT_EQ(Ratio(0.07).of(101), 8);
  EXPECT_TRUE(Ratio(1.1).reached_by(11, 10));
  EXPECT_FALSE(Ratio(1.1).passed_by(11, 10));
  EXPECT_FALSE(Ratio(1.1).reached_by(10'999'999'999'999'999'999U, 10'000'000'000'000'000'000U));
  EXPECT_EQ(Ratio(5e-324).of(100), 0);
  EXPECT_EQ(Ratio(1e9).of(3), 3'000'000'000);
}

TEST(Mining, StopsAtTheLimit) {
  const Transactions all = transactions_of({0xff, 0xff, 0}, 8);
  EXPECT_EQ(frequent_itemsets(all, 1, 8, 255).size(), 256);
  EXPECT_THROW(frequent_itemsets(all, 1, 8, 254), TooMany);
  EXPECT_THROW(mine_rules(all, 0, {.max_items = 8, .limit = 1000}), TooMany);
  EXPECT_THROW(frequent_itemsets(transactions_of({0x7fffffff}, 31), 1, 1000, 1000), TooMany);
}

std::vector<double> quartiles(const std::vector<double>& sorted) { return bin_edges(sorted, 4); }

TEST(Bins, BeginAtTheInterpolatedPercentiles) {
  EXPECT_THAT(quartiles({1, 2, 3, 4, 5, 6, 7, 8}), ElementsAre(3, 5, 7));  // 2.75, 4.5 and 6.25
  EXPECT_THAT(quartiles({1, 2, 3, 4, 5}), ElementsAre(2, 3, 4));
  EXPECT_THAT(bin_edges(std::vector<double>{1, 2, 3, 4, 5, 6}, 2), ElementsAre(4));
}

TEST(Bins, AHeavyTieGetsABinOfItsOwn) {
  EXPECT_THAT(quartiles({0, 0, 0, 0, 0, 0, 0, 5, 9}), ElementsAre(5, 5, 5));
  EXPECT_THAT(quartiles({1, 1, 1, 1, 1, 2, 3, 4, 5}), ElementsAre(2, 2, 3));
  EXPECT_THAT(quartiles({1, 2, 6, 6, 6, 7, 8, 9, 9}), ElementsAre(6, 7, 8));
  EXPECT_THAT(quartiles({1, 2, 9, 9, 9, 9, 9, 9, 9}), ElementsAre(9, 9, 9));
  EXPECT_THAT(quartiles({4, 4, 4}), IsEmpty());
}

}  // namespace
}  // namespace berth::mining
