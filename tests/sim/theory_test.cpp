// The random draws and the engine against queueing theory.
#include <array>
#include <cmath>

#include <gmock/gmock.h>

#include "base/random.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

using ::testing::ElementsAre;

TEST(Random, ExponentialHasItsTail) {
  Random random(1, Stream::failures);
  constexpr int kDraws = 40'000;
  std::array<double, 3> beyond{};
  for (int draw = 0; draw < kDraws; ++draw) {
    const double value = random.exponential();
    for (std::size_t index = 0; index < beyond.size(); ++index)
      beyond[index] += value > 0.5 + static_cast<double>(index) ? 1.0 / kDraws : 0;
  }
  const auto near = [](double at) { return ::testing::DoubleNear(std::exp(-at), 0.01); };
  EXPECT_THAT(beyond, ElementsAre(near(0.5), near(1.5), near(2.5)));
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
