// The records of a sweep's runs, as one table.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiments/sweep/record.hpp"
#include "scenario/sweep/grid.hpp"

namespace berth::sweep {

// By run; absent for a run that is still to be done.
using Records = std::vector<std::optional<Record>>;

// The swept keys, every key of the summaries, and `error`. Every run must have its record.
std::string runs_csv(const Grid& grid, const Records& records);

// For each key, its number in each run; NaN where a run has none.
std::vector<std::vector<double>> numbers_under(std::span<const std::string> keys,
                                               const Records& records);

std::int64_t failed_runs(const Records& records);

// A message that several runs may have given.
struct Notice {
  std::string text{};  // as the first run has it
  std::size_t first_run = 0;
  std::size_t runs = 0;
  bool varies = false;  // others have it with other figures or names

  // The text, and in which runs.
  std::string line(const Grid& grid) const;
};

// In the order of their first runs.
std::vector<Notice> warnings_of(const Records& records);
std::vector<Notice> errors_of(const Records& records);
std::vector<std::string> caveats_of(const Records& records);

}  // namespace berth::sweep
