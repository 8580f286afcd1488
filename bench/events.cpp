// The classic hold model: the earliest of 10,000 events is taken, and a later one put in its place.
#include <functional>
#include <queue>
#include <utility>

#include <benchmark/benchmark.h>

#include "base/random.hpp"
#include "sim/engine/event_queue.hpp"

namespace berth {
namespace {

class StandardQueue {
 public:
  Time next_time() const { return events_.top().first; }
  void push(Time time, JobId job) { events_.emplace(time, job); }
  void pop() { events_.pop(); }

 private:
  using Event = std::pair<Time, JobId>;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
};

template <class Queue>
void events(benchmark::State& state, Queue queue) {
  constexpr JobId kPending = 10'000;
  Random random(1, Stream::sample);
  const auto delay = [&] { return static_cast<Time>(random.next() >> 44U); };
  for (JobId job = 0; job < kPending; ++job) queue.push(delay(), job);
  while (state.KeepRunning()) {
    for (JobId job = 0; job < kPending; ++job) {
      const Time now = queue.next_time();
      queue.pop();
      queue.push(now + delay(), job);
    }
  }
  state.counters["items"] = kPending;
}

BENCHMARK_CAPTURE(events, ours, EventQueue());
BENCHMARK_CAPTURE(events, standard, StandardQueue());

}  // namespace
}  // namespace berth
