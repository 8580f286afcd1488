// The counts under each switch, against a walk over every pair at every instant.
#include "analysis/run/network.hpp"

#include <array>
#include <map>

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "tests/support/setup.hpp"

namespace berth::testing {
namespace {

struct Instance {
  JobId job;
  NameId app;
  NameId role;
  std::array<std::uint32_t, kLevels.size()> place;
};

Setup random_setup(std::uint64_t seed) {
  Random random(seed, Stream::synthesis);
  const auto below = [&](std::uint64_t bound) { return static_cast<int>(random.below(bound)); };
  Setup setup{.placement = "spread"};
  setup.rules.preemption = true;
  setup.fleet.add_pool({.pool = "n", .cpu = 6 * kCore}, 11);
  setup.fleet.arrange(2, 3);
  for (int job = 0; job < 50; ++job) {
    const NameId role = setup.workload.roles.intern(std::to_string(below(3)));
    setup.add({.name = std::to_string(job),
               .submit = below(40),
               .duration = below(20),
               .app = setup.workload.apps.intern(std::string(below(4), 'a')),
               .role = role,
               .priority = below(3)},
              {.request = {.cpu = (1 + below(3)) * kCore}, .role = role}, 1 + below(5));
  }
  return setup;
}

std::vector<Instance> running_at(Time now, const Setup& setup, const RunResult& result) {
  std::vector<Instance> all;
  for (JobId id = 0; id < result.jobs.size(); ++id) {
    const Job& job = setup.workload.jobs()[id];
    for (const Attempt& attempt : result.attempts_of(id)) {
      if (now < attempt.start || now >= attempt.end.value_or(now + 1)) continue;
      for (const Placement& some : result.placements_of(attempt))
        all.insert(all.end(), some.count,
                   {id, job.app, job.role, {some.node, some.node / 2, some.node / 6}});
    }
  }
  return all;
}

void expect_crossings(const Crossings& found, const Setup& setup, const RunResult& result,
                      bool (*is_pair)(const Instance&, const Instance&)) {
  double pairs = 0;
  std::array<double, kLevels.size()> apart{};
  for (Time now = 0; now < result.end; ++now) {
    const std::vector<Instance> all = running_at(now, setup, result);
    for (std::size_t one = 0; one < all.size(); ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        if (!is_pair(all[one], all[other])) continue;
        ++pairs;
        for (std::size_t level = 0; level < apart.size(); ++level)
          apart[level] += all[one].place[level] != all[other].place[level] ? 1 : 0;
      }
    }
  }
  EXPECT_DOUBLE_EQ(found.mean_pairs, pairs / static_cast<double>(result.end));
  for (std::size_t level = 0; level < apart.size(); ++level)
    EXPECT_DOUBLE_EQ(found.share.values[level], apart[level] / pairs);
}

void expect_loss(const Loss& found, NameId app, std::size_t level, const Setup& setup,
                 const RunResult& result) {
  Loss loss;
  double time_running = 0;
  for (Time now = 0; now < result.end; ++now) {
    std::map<std::uint32_t, std::int64_t> counts;
    std::int64_t most = 0;
    double running = 0;
    for (const Instance& instance : running_at(now, setup, result)) {
      if (instance.app != app) continue;
      most = std::max(most, ++counts[instance.place[level]]);
      ++running;
    }
    if (most == 0) continue;
    loss.instances = std::max(loss.instances, most);
    loss.share = std::max(loss.share, static_cast<double>(most) / running);
    loss.mean_share += static_cast<double>(most) / running;
    ++time_running;
  }
  EXPECT_EQ(found.instances, loss.instances);
  EXPECT_DOUBLE_EQ(found.share, loss.share);
  EXPECT_NEAR(found.mean_share, loss.mean_share / time_running, 1e-12);
}

TEST(Network, CountsWhatAWalkOverAllPairsDoes) {
  std::size_t evictions = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const testing::Setup setup = random_setup(seed);
    const RunResult result = setup.run();
    evictions += std::ranges::count_if(result.attempts, &Attempt::was_evicted);
    const FinishedRun run{setup.workload, setup.fleet, result};
    const Network network(setup.fleet);
    expect_crossings(crossings_between_roles(run, network), setup, result,
                     [](const Instance& one, const Instance& other) {
                       return one.app != kNoName && one.app == other.app && one.role != other.role;
                     });
    expect_crossings(
        crossings_within_gangs(run, network), setup, result,
        [](const Instance& one, const Instance& other) { return one.job == other.job; });
    const std::vector<Exposure> apps = exposures_of(run, network);
    EXPECT_EQ(apps.size(), 3);
    for (const Exposure& app : apps) {
      expect_loss(app.node, app.app, 0, setup, result);
      expect_loss(app.rack, app.app, 1, setup, result);
    }
  }
  EXPECT_GT(evictions, 0);
}

TEST(Network, ANodeWithoutAPlaceIsARackAndAPodOfItsOwn) {
  Fleet fleet;
  fleet.add_pool({.pool = "n"}, 4);
  fleet.arrange(2, 2);
  fleet.add_pool({.pool = "loose"}, 2);
  const Network network(fleet);
  EXPECT_EQ(network.count(Level::node), 6);
  EXPECT_EQ(network.count(Level::rack), 4);
  EXPECT_EQ(network.count(Level::pod), 3);
  EXPECT_NE(network.path(4)[Level::pod], network.path(5)[Level::pod]);
}

}  // namespace
}  // namespace berth::testing
