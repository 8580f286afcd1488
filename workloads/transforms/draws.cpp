#include "workloads/transforms/draws.hpp"

#include <bitset>
#include <limits>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "io/tables/table.hpp"

namespace berth {
namespace {

constexpr std::size_t kShortLag = 273;
constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

}  // namespace

Draws::Draws(std::uint64_t seed) {
  Random random(seed, Stream::inflation);
  for (std::uint64_t& output : ring_) output = random.next() & kLargest;
}

Draws::Draws(const Member& table, std::uint64_t seed) {
  Table rows(table, {.columns = {"seed", "index", "value"}});
  const Column seeds = rows.column("seed");
  const Column indices = rows.column("index");
  const Column values = rows.column("value");
  std::bitset<kFirstOutputs> listed;
  std::int64_t lowest = kLargest;
  std::int64_t highest = 0;
  while (rows.next()) {
    const std::int64_t of_seed = rows[seeds].integer(0, kLargest);
    lowest = std::min(lowest, of_seed);
    highest = std::max(highest, of_seed);
    if (static_cast<std::uint64_t>(of_seed) != seed) continue;
    const std::int64_t index = rows[indices].integer(0, kFirstOutputs - 1);
    if (listed[index]) rows[indices].fail("each index once for a seed");
    listed[index] = true;
    ring_[index] = rows[values].integer(0, kLargest);
  }
  if (listed.all()) return;
  throw InputError(fmt::format("{}: found {} numbers for the seed {}, expected {}{}",
                               printable(table.name), listed.count(), seed, kFirstOutputs,
                               listed.none() && lowest <= highest
                                   ? fmt::format("; its seeds run from {} to {}", lowest, highest)
                                   : ""));
}

std::uint64_t Draws::next() {
  std::uint64_t& output = ring_[drawn_ % kFirstOutputs];
  if (drawn_ >= kFirstOutputs)
    output = (output + ring_[(drawn_ - kShortLag) % kFirstOutputs]) & kLargest;
  ++drawn_;
  return output;
}

std::uint64_t Draws::draw_until(const auto& is_fair) {
  // Each draw is fair with a chance above a half, unless the first outputs are not random at all.
  for (std::size_t tries = 0; tries < kFirstOutputs; ++tries) {
    if (const std::uint64_t output = next(); is_fair(output)) return output;
  }
  throw InputError("found a stream that is not random, expected numbers from 0 to 2^63 - 1");
}

std::size_t Draws::pick(std::size_t bound) {
  constexpr std::uint64_t kRange = std::uint64_t{1} << 31U;
  return draw_until([&](std::uint64_t output) { return output >> 32U < kRange - kRange % bound; }) /
         (kRange * 2) % bound;
}

std::size_t Draws::pick_fast(std::size_t bound) {
  constexpr std::uint64_t kRange = std::uint64_t{1} << 32U;
  const auto scaled = [&](std::uint64_t output) { return (output >> 31U) * bound; };
  return scaled(draw_until(
             [&](std::uint64_t output) { return scaled(output) % kRange >= kRange % bound; })) /
         kRange;
}

void Draws::skip(int outputs) {
  for (; outputs > 0; --outputs) next();
}

}  // namespace berth
