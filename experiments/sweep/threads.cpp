#include "experiments/sweep/threads.hpp"

#include <algorithm>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace berth::sweep {
namespace {

void in_arena(int threads, const std::function<void()>& work) {
  // oneTBB has no more than this to give, and complains if it is asked for more.
  threads = std::clamp(threads, 1, std::max(256, available_cores()));
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  // As much as `berth run` has on the main thread.
  const tbb::global_control stack(tbb::global_control::thread_stack_size, std::size_t{8} << 20U);
  tbb::task_arena(threads).execute(work);
}

}  // namespace

int available_cores() { return tbb::info::default_concurrency(); }

void for_each_index(std::size_t count, int threads, const std::function<void(std::size_t)>& work) {
  in_arena(static_cast<int>(std::min<std::size_t>(threads, count)),
           [&] { tbb::parallel_for(std::size_t{0}, count, work); });
}

void on_threads(int threads, const std::function<void()>& work) {
  in_arena(threads, [&] {
    tbb::parallel_for(0, threads, [&](int /*thread*/) { work(); }, tbb::simple_partitioner());
  });
}

}  // namespace berth::sweep
