// The arrivals of the inflation experiment of "Beware of Fragmentation" (ATC'23).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/files/member.hpp"
#include "sim/model/fleet.hpp"
#include "workloads/trace.hpp"

namespace berth {

// Random numbers as the paper's simulator draws them, from the classic generator of Go: a lagged
// Fibonacci generator, whose first outputs decide all the rest.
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

  std::uint64_t next();

 private:
  std::uint64_t draw_until(const auto& is_fair);

  std::array<std::uint64_t, kFirstOutputs> ring_{};
  std::uint64_t drawn_ = 1;  // the paper's simulator spends the first on something else
};

// The trace's jobs in random order, less or plus random ones, until they ask for `percent` of the
// fleet's GPUs. All arrive at time 0 and never leave. Throws InputError.
Trace inflate(const Trace& trace, const Fleet& fleet, double percent, Draws& draws);

// The order in which the paper's simulator breaks ties. Follows inflate(), on the same draws.
std::vector<NodeId> draw_tie_order(const Fleet& fleet, Draws& draws);

}  // namespace berth
