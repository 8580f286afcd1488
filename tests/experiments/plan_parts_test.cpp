#include <algorithm>
#include <functional>
#include <utility>

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "experiments/plan/bound/knapsack.hpp"
#include "experiments/plan/search.hpp"
#include "experiments/plan/space.hpp"

namespace berth::plan {
namespace {

Pool priced(double price, std::int64_t max = kMaxNodes) {
  return {.type = {.price = price}, .is_varied = true, .max = max};
}

double best_filling(std::span<const Offer> offers, Size room) {
  if (offers.empty()) return 0;
  double best = 0;
  for (std::int64_t count = 0; count <= offers[0].most && std::ranges::min(room) >= 0; ++count) {
    best = std::max(
        best, offers[0].value * static_cast<double>(count) + best_filling(offers.subspan(1), room));
    std::ranges::transform(room, offers[0].size, room.begin(), std::minus());
  }
  return best;
}

TEST(Knapsack, FindsTheBestFillingAndStaysAboveItWhenCutShort) {
  Random random(1, Stream::sample);
  const Size room{10, 10, 10};
  for (int round = 0; round < 200; ++round) {
    const auto up_to = [&](Amount most) { return static_cast<Amount>(random.below(most + 1)); };
    std::vector<Offer> offers;
    offers.reserve(6);
    for (std::uint32_t item = 0; item < 6; ++item)
      offers.push_back({item, {up_to(6), up_to(6), up_to(2)}, random.unit(), up_to(4)});
    const double best = best_filling(offers, room);
    EXPECT_NEAR(fill_node(offers, room, 100'000).ceiling, best, 1e-6);
    EXPECT_GE(fill_node(offers, room, 3).ceiling, best - 1e-12);
  }
}

TEST(Cheapest, TakesWholeNodes) {
  // The LP would take 1.1 large nodes, for 9.9.
  Space space{{priced(9), priced(4)}, {make_cut({10, 4}, 11)}};
  EXPECT_EQ(cheapest_in(space).value_or(Cheapest{}).counts, (Counts{0, 3}));
  space.pools[1].max = 2;
  EXPECT_EQ(cheapest_in(space).value_or(Cheapest{}).cost, 13);
  space.pools[0].max = 0;
  EXPECT_FALSE(cheapest_in(space));
}

class Rule final : public Evaluator {
 public:
  explicit Rule(std::function<bool(const Counts&)> meets) : meets_(std::move(meets)) {}

  Outcome evaluate(const Counts& counts) override {
    ++calls;
    return {.meets = meets_(counts), .serves = meets_(counts), .short_of = {true, true}};
  }
  void expect(std::span<const Counts> /*fleets*/) override {}

  int calls = 0;

 private:
  std::function<bool(const Counts&)> meets_;
};

Found search_from(const Counts& start, const Space& space, Rule& rule) {
  return search({space, start, {100'000, 100'000}, {{true, true}, {true, true}}, 12}, rule);
}

TEST(Search, TradesADearPoolAwayWithNoBoundToGoBy) {
  Rule rule([](const Counts& counts) { return counts[0] * 2 + counts[1] >= 5000; });
  EXPECT_EQ(search_from({2000, 0}, {{priced(3), priced(1)}}, rule).counts, (Counts{0, 5000}));
  EXPECT_LT(rule.calls, 200);
}

TEST(Search, LooksPastFleetsThatFail) {
  Rule rule([](const Counts& counts) { return counts[0] >= 1000 || counts[0] == 993; });
  const Found found = search_from({1000, 0}, {{priced(1), priced(1, 0)}}, rule);
  EXPECT_EQ(found.counts, (Counts{993, 0}));
  EXPECT_FALSE(found.is_exhaustive);
}

TEST(Search, EndsAtTheCeilingsIfNothingWillDo) {
  Rule rule([](const Counts& /*counts*/) { return false; });
  const Found found = search_from({1, 1}, {{priced(1), priced(1)}}, rule);
  EXPECT_FALSE(found.counts);
  EXPECT_EQ(found.nearest, (Counts{100'000, 100'000}));
}

}  // namespace
}  // namespace berth::plan
