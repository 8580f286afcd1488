// The engine's data structures against brute force.
#include <algorithm>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "base/name_table.hpp"
#include "base/random.hpp"
#include "sim/queue/class_queue.hpp"
#include "sim/scoring/score_tree.hpp"

namespace berth {
namespace {

TEST(ScoreTree, FindsTheFirstBestLeafAfterEveryChange) {
  Random random(1, Stream::sample);
  ScoreTree tree;
  for (const std::size_t blocks : {300, 17, 1}) {
    std::vector<Score> plain(blocks * kLanes, kMinScore);
    for (ScoreBlock& block : tree.reset(blocks)) block.lanes.fill(kMinScore);
    tree.build();
    for (int step = 0; step < 600; ++step) {
      std::vector<std::uint32_t> changed(1 + random.below(4));
      for (std::uint32_t& leaf : changed) {
        leaf = static_cast<std::uint32_t>(step % 3 == 0 ? tree.first_best_leaf()
                                                        : random.below(plain.size()));
        plain[leaf] = kMinScore + static_cast<Score>(random.below(30));
      }
      for (const std::uint32_t leaf : changed) tree[leaf] = plain[leaf];
      tree.repair(changed);
      const auto best = std::ranges::max_element(plain);
      ASSERT_EQ(tree.best_score(), *best);
      ASSERT_EQ(tree.first_best_leaf(), best - plain.begin());
    }
  }
}

TEST(ClassQueue, FindsTheFirstShortJobAfterEveryChange) {
  Random random(1, Stream::sample);
  std::map<JobId, WaitingJob> plain;
  ClassQueue line;
  for (int step = 0; step < 20'000; ++step) {
    const auto job = static_cast<JobId>(random.below(200));
    if (const auto [entry, is_new] = plain.try_emplace(job); is_new) {
      entry->second.key.job = job;
      entry->second.estimate = static_cast<Time>(random.below(1000));
      line.insert(entry->second);
    } else {
      line.erase(entry->second);
      plain.erase(entry);
    }
    const auto behind = static_cast<JobId>(random.below(200));
    const auto longest = static_cast<Time>(random.below(60));
    const auto expected =
        std::find_if(plain.upper_bound(behind), plain.end(),
                     [&](const auto& entry) { return entry.second.estimate <= longest; });
    ASSERT_EQ(line.first_behind({.job = behind}, longest),
              expected == plain.end() ? nullptr : &expected->second)
        << step;
  }
}

TEST(NameTable, KeepsIdsAsItGrows) {
  const auto name_of = [](NameId id) { return std::string(id % 20, 'x') + std::to_string(id); };
  NameTable names;
  for (int pass = 0; pass < 2; ++pass) {
    for (NameId id = 1; id < 5000; ++id) ASSERT_EQ(names.intern(name_of(id)), id);
  }
  EXPECT_EQ(names.size(), 5000);
  EXPECT_EQ(names.find(name_of(77)), 77);
  EXPECT_EQ(names.find(""), kNoName);
  EXPECT_EQ(names.find("x"), std::nullopt);
}

}  // namespace
}  // namespace berth
