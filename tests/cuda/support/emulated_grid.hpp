// Runs a kernel of cuda/kernels.hpp on the CPU, in orders that a careless kernel does not survive.
#pragma once

#include <functional>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "base/random.hpp"
#include "cuda/kernels.hpp"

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
    }
  }

  std::uint32_t x() const { return x_; }
  std::uint32_t y() const { return y_; }

  // An odd stride visits every thread once.
  void each_thread(const auto& step) {
    const auto stride = static_cast<std::uint32_t>(random_.next()) | 1U;
    auto thread = static_cast<std::uint32_t>(random_.next());
    for (std::uint32_t left = kThreads; left > 0; --left, thread += stride) step(thread % kThreads);
  }

  void raise_to_max(Key& key, const auto& step) {
    each_thread([&](std::uint32_t thread) { key = larger(key, step(thread)); });
  }

 private:
  EmulatedBlock(std::uint32_t x, std::uint32_t y, Random& random) : x_(x), y_(y), random_(random) {}

  std::uint32_t x_;
  std::uint32_t y_;
  Random& random_;
};

}  // namespace berth::cuda
