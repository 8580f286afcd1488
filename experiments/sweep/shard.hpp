// One of several parts of a sweep, for processes that do not talk to each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace berth::sweep {

struct Shard {
  // Shard K is the task `first + (K - 1) * step` of a Slurm array.
  struct Tasks {
    std::int64_t first = 1;
    std::int64_t step = 1;
  };

  std::size_t number = 1;  // from 1
  std::size_t count = 1;
  std::optional<Tasks> array{};  // unless it is from --shard

  // "2/8"
  std::string name() const;
  bool has(std::size_t run) const { return number == owner_of(run, count); }

  static std::size_t owner_of(std::size_t run, std::size_t count);
};

// Reads K/N. Throws InputError.
Shard parse_shard(std::string_view text);

// A task of a Slurm job array, and what Slurm tells of that array.
struct ArrayTask {
  std::int64_t id = 0;
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t step = 1;  // 1 for a list, however evenly it is spaced
  std::int64_t count = 1;
};

// Nothing outside an array. Throws InputError.
std::optional<ArrayTask> slurm_array_task();

// `earlier` is any shard of the last attempt at the same sweep. An array that lies within that
// attempt's repeats some of its shards; any other divides the sweep anew. Throws InputError if the
// task's part cannot be known.
Shard shard_of(const ArrayTask& task, const std::optional<Shard>& earlier);

// "--array=1,3,5-8", for the shards with these numbers.
std::string array_option(const Shard::Tasks& array, const std::set<std::size_t>& numbers);

}  // namespace berth::sweep
