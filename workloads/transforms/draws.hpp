// Random numbers as the simulator of ATC'23 draws them, from the classic generator of Go.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "io/files/member.hpp"

namespace berth {

// A lagged Fibonacci generator, whose first outputs decide all the rest.
class Draws {
 public:
  static constexpr std::size_t kFirstOutputs = 607;

  // With first outputs of berth's own.
  explicit Draws(std::uint64_t seed);

  // With those that a table of seed, index and value lists. Throws InputError.
  Draws(const Member& table, std::uint64_t seed);

  // Both are uniform in [0, bound), for a bound from 1 to 2^31.
  std::size_t pick(std::size_t bound);
  std::size_t pick_fast(std::size_t bound);

  void skip(int outputs);

 private:
  std::uint64_t next();
  std::uint64_t draw_until(const auto& is_fair);

  std::array<std::uint64_t, kFirstOutputs> ring_{};
  std::uint64_t drawn_ = 1;  // the paper's simulator spends the first on something else
};

}  // namespace berth
