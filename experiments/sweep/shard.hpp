// One of several parts of a sweep, for processes that do not talk to each other.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace berth::sweep {

struct Shard {
  std::size_t number = 1;  // from 1
  std::size_t count = 1;

  // "2/8"
  std::string name() const;
  bool has(std::size_t run) const { return number == owner_of(run, count); }

  static std::size_t owner_of(std::size_t run, std::size_t count);
};

// Reads K/N. Throws InputError.
Shard parse_shard(std::string_view text);

// This task's part, if it is one of a Slurm job array. Throws InputError if the array has gaps.
std::optional<Shard> shard_of_slurm_array();

}  // namespace berth::sweep
