// The engine's data structures against brute force, and the engine against queueing theory.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "sim/event_queue.hpp"
#include "sim/job_line.hpp"
#include "sim/random.hpp"
#include "sim/score_tree.hpp"
#include "tests/support/setup.hpp"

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

TEST(EventQueue, GivesEventsByTimeAndThenByJob) {
  Random random(1, Stream::sample);
  std::set<std::pair<Time, JobId>> plain{{kForever, 0}};
  EventQueue queue;
  for (JobId step = 0; step < 6000; ++step) {
    // It grows, and then drains.
    if (plain.size() == 1 || random.below(6000) > step) {
      const Time time = static_cast<Time>(random.below(40)) << 50U;
      queue.push(time, step);
      plain.emplace(time, step);
    } else {
      queue.pop();
      plain.erase(plain.begin());
    }
    ASSERT_EQ(std::pair(queue.next_time(), queue.next_job()), *plain.begin());
  }
}

TEST(JobLine, FindsTheFirstShortJobAfterEveryChange) {
  Random random(1, Stream::sample);
  std::map<JobId, WaitingJob> plain;
  JobLine line;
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

// The chance that an arrival has to wait, with `load` erlangs offered to `servers`.
double erlang_c(int servers, double load) {
  double blocking = 1;
  for (int server = 1; server <= servers; ++server)
    blocking = load * blocking / (server + load * blocking);
  return servers * blocking / (servers - load * (1 - blocking));
}

TEST(Engine, AgreesWithErlangCOnAnMMcQueue) {
  constexpr int kServers = 8;
  constexpr int kJobs = 400'000;
  constexpr double kLoad = 6;
  constexpr double kMeanService = 600 * kSecond;
  berth::testing::Setup setup;
  setup.fleet.add_pool({.gpus = 2}, kServers / 2);
  Random random(1, Stream::sample);
  const auto exponential = [&](double mean) -> Time {
    return std::llround(-mean * std::log1p(-random.unit()));
  };
  Time now = 0;
  for (int job = 0; job < kJobs; ++job) {
    now += exponential(kMeanService / kLoad);
    setup.add({.submit = now, .duration = exponential(kMeanService)},
              {.request = {.gpu = kWholeGpu}});
  }

  const RunResult result = setup.run();
  double total_wait = 0;
  double delayed = 0;
  for (JobId job = 0; job < kJobs; ++job) {
    const Time wait = result.jobs[job].start.value_or(kForever) - setup.workload.jobs()[job].submit;
    total_wait += static_cast<double>(wait);
    delayed += wait > 0 ? 1 : 0;
  }
  const double chance = erlang_c(kServers, kLoad);
  const double mean_wait = chance * kMeanService / (kServers - kLoad);
  EXPECT_NEAR(chance, 0.357, 0.0005);
  EXPECT_NEAR(delayed / kJobs, chance, 0.012);
  EXPECT_NEAR(total_wait / kJobs, mean_wait, 0.07 * mean_wait);
  EXPECT_NEAR(result.integrals.allocated.gpu / static_cast<double>(result.end * kWholeGpu), kLoad,
              0.01 * kLoad);
  EXPECT_EQ(result.integrals.waiting[Reason::gpu][WaitKind::shortage], total_wait);
}

}  // namespace
}  // namespace berth
