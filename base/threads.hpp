// Work on many threads. Each call returns when all of it is done, and throws what the work threw.
#pragma once

#include <cstddef>
#include <functional>

namespace berth::sweep {

// The cores that this process may use.
int available_cores();

// Calls `work` with each number below `count`, in any order.
void for_each_index(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

// Calls `work` so many times at once.
void on_threads(int threads, const std::function<void()>& work);

}  // namespace berth::sweep
