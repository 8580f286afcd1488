#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace berth {

// Scrambles a word so that every input bit affects every output bit (SplitMix64's finaliser).
constexpr std::uint64_t scramble(std::uint64_t word) {
  word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9U;
  word = (word ^ (word >> 27U)) * 0x94d049bb133111ebU;
  return word ^ (word >> 31U);
}

constexpr std::uint64_t hash_combine(std::uint64_t hash, std::uint64_t word) {
  return scramble(hash * 0x9e3779b97f4a7c15U + word + 1);
}

// What random numbers are drawn for. Each purpose has its own sequence, so that switching one
// feature on leaves the draws of the others as they were. Results depend on these values.
enum class Stream : std::uint8_t {
  ties = 1,
  placement = 2,
  latency = 3,
  synthesis = 4,
  sample = 5,
  inflation = 6,
  failures = 7
};

// SplitMix64. The standard library's distributions differ between implementations; these do not.
class Random {
 public:
  // `index` selects one of many independent sequences within a stream.
  Random(std::uint64_t seed, Stream stream, std::uint64_t index = 0)
      : state_(hash_combine(hash_combine(seed, static_cast<std::uint64_t>(stream)), index)) {}

  std::uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15U); }

  // Uniform in [0, bound), with a bias below bound / 2^64. `bound` must be positive.
  std::uint64_t below(std::uint64_t bound) { return next() % bound; }

  // Uniform in [0, 1).
  double unit() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  // With mean 1, by von Neumann's comparisons, since log() may differ between machines.
  double exponential() {
    for (double whole = 0;; ++whole) {
      const double fraction = unit();
      bool is_odd = true;  // the length of the falling run that the fraction begins
      for (double last = fraction, drawn = unit(); drawn < last;
           last = std::exchange(drawn, unit()))
        is_odd = !is_odd;
      if (is_odd) return whole + fraction;
    }
  }

  template <class Item>
  void shuffle(std::span<Item> items) {
    for (std::size_t size = items.size(); size > 1; --size) {
      std::swap(items[size - 1], items[below(size)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace berth
