#include "base/threads.hpp"

#include <algorithm>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

// oneTBB is not built with ThreadSanitizer, which therefore cannot see it hand work over. So this
// file is not instrumented either, and tells of each hand-over itself.
#ifdef BERTH_TELL_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#define BERTH_HAND_OVER(step, point) __tsan_##step(point)
#else
#define BERTH_HAND_OVER(step, point) static_cast<void>(point)
#endif

namespace berth::sweep {
namespace {

void in_parallel(std::size_t count, int threads, const std::function<void(std::size_t)>& work,
                 const auto& partitioner) {
  // oneTBB has no more than this to give, and complains if it is asked for more.
  threads = std::clamp(threads, 1, std::max(256, available_cores()));
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  // As much as `berth run` has on the main thread.
  const tbb::global_control stack(tbb::global_control::thread_stack_size, std::size_t{8} << 20U);
  char start = 0;
  char end = 0;
  const auto one = [&](std::size_t index) {
    BERTH_HAND_OVER(acquire, &start);
    work(index);
    BERTH_HAND_OVER(release, &end);
  };
  BERTH_HAND_OVER(release, &start);
  tbb::task_arena(threads).execute(
      [&] { tbb::parallel_for(std::size_t{0}, count, one, partitioner); });
  BERTH_HAND_OVER(acquire, &end);
}

}  // namespace

int available_cores() { return tbb::info::default_concurrency(); }

void for_each_index(std::size_t count, int threads, const std::function<void(std::size_t)>& work) {
  in_parallel(count, static_cast<int>(std::min<std::size_t>(threads, count)), work,
              tbb::auto_partitioner());
}

void on_threads(int threads, const std::function<void()>& work) {
  in_parallel(threads, threads, [&](std::size_t /*thread*/) { work(); }, tbb::simple_partitioner());
}

}  // namespace berth::sweep
