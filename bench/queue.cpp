// Synthetic queues that never drain: work arrives ten times as fast as it is served. The long runs
// have eight times the jobs of the short ones.
#include <benchmark/benchmark.h>

#include "base/random.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

constexpr int kShort = 25'000;
constexpr int kLong = 8 * kShort;

enum class Shapes : bool { few, all_differ };

void queue(benchmark::State& state, int jobs, Blocking blocking, Shapes shapes) {
  testing::Setup setup{.rules = {.blocking = blocking}, .placement = "best-fit"};
  setup.fleet.add_pool({.cpu = 96 * kCore, .memory = 512 * kGiB, .gpus = 8}, 32);
  Random random(1, Stream::sample);
  const auto up_to = [&](Amount most) { return 1 + static_cast<Amount>(random.below(most)); };
  for (Time job = 0; job < jobs; ++job) {
    Resources request{.cpu = 8 * kCore, .memory = 32 * kGiB, .gpu = 250 << random.below(6)};
    if (shapes == Shapes::all_differ)
      request += {.cpu = up_to(32 * kCore), .memory = up_to(128 * kGiB)};
    setup.add({.submit = job * kSecond, .duration = up_to(2000 * kSecond)}, {.request = request});
  }
  std::int64_t longest = 0;
  while (state.KeepRunning()) longest = setup.run().peaks.waiting;
  state.counters["longest_queue"] = static_cast<double>(longest);
  state.counters["items"] = 2.0 * jobs;
}

BENCHMARK_CAPTURE(queue, short_fifo, kShort, Blocking::skip, Shapes::few);
BENCHMARK_CAPTURE(queue, long_fifo, kLong, Blocking::skip, Shapes::few);
BENCHMARK_CAPTURE(queue, short_easy, kShort, Blocking::easy, Shapes::few);
BENCHMARK_CAPTURE(queue, long_easy, kLong, Blocking::easy, Shapes::few);
BENCHMARK_CAPTURE(queue, short_all_differ, kShort, Blocking::skip, Shapes::all_differ);
BENCHMARK_CAPTURE(queue, long_all_differ, kLong, Blocking::skip, Shapes::all_differ);

}  // namespace
}  // namespace berth
