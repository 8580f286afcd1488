// Runs a kernel of cuda/kernels.hpp on the CPU, in orders that a careless kernel does not survive.
#pragma once

#include <array>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "cuda/kernels.hpp"
#include "sim/random.hpp"

namespace berth::cuda {

class EmulatedBlock {
 public:
  // Blocks run in a random order.
  static void run(Grid grid, Random& random, const std::function<void(EmulatedBlock&)>& kernel) {
    if (grid.x == 0 || grid.y == 0 || grid.x > INT32_MAX || grid.y > 65'535)
      throw std::logic_error("CUDA refuses a grid of this size");
    std::vector<std::uint32_t> order(std::size_t{grid.x} * grid.y);
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(std::span(order));
    for (const std::uint32_t index : order) {
      EmulatedBlock block(index % grid.x, index / grid.x, random);
      kernel(block);
      block.barrier();
    }
  }

  std::uint32_t x() const { return x_; }
  std::uint32_t y() const { return y_; }
  SharedKeys shared() { return {keys_.data(), keys_.size()}; }
  static void atomic_max(Key* key, Key with) { *key = larger(*key, with); }

  void each_thread(std::function<void(std::uint32_t)> step) { steps_.push_back(std::move(step)); }

  // Each thread runs all its steps since the last barrier before the next thread runs any.
  void barrier() {
    if (steps_.empty()) return;
    // An odd stride visits every thread once.
    const auto stride = static_cast<std::uint32_t>(random_.next()) | 1U;
    auto thread = static_cast<std::uint32_t>(random_.next());
    for (std::uint32_t left = kThreads; left > 0; --left, thread += stride) {
      for (const auto& step : steps_) step(thread % kThreads);
    }
    steps_.clear();
  }

 private:
  // A key that is read before it is written beats all others.
  EmulatedBlock(std::uint32_t x, std::uint32_t y, Random& random) : x_(x), y_(y), random_(random) {
    keys_.fill(~Key{0});
  }

  std::uint32_t x_;
  std::uint32_t y_;
  Random& random_;
  std::array<Key, kThreads> keys_;
  std::vector<std::function<void(std::uint32_t)>> steps_;
};

}  // namespace berth::cuda
