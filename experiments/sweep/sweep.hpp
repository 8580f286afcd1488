// A sweep from its scenario to its folder.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "experiments/sweep/comparison.hpp"
#include "experiments/sweep/folder.hpp"
#include "experiments/sweep/shard.hpp"
#include "policies/registry.hpp"

namespace berth::sweep {

struct Request {
  std::string scenario{};  // as for load_scenario
  std::vector<std::string> overrides{};
  std::filesystem::path out{};
  Backend backend = Backend::simd;
  int threads = 0;  // 0 for all cores or, over MPI, one for each rank
  Shard shard{};
  std::optional<ArrayTask> array_task{};  // which then decides the shard
  // Gives the files of the report, to be committed with the others. Without it there is none.
  std::function<Files(const Comparison&)> report{};

  // If present, nothing is run: the records are taken from these folders and from `out`.
  std::optional<std::vector<std::filesystem::path>> merge{};
};

struct Progress {
  std::size_t total = 0;  // of this process's shard
  std::size_t reused = 0;
  std::size_t done = 0;  // now, failed ones included
  std::size_t failed = 0;
};

// Both are called by one thread at a time.
struct Listener {
  std::function<void(const std::string& line)> warn;
  std::function<void(const Progress&)> progress;
};

// It must not be moved, since the comparison refers to its other members.
struct Outcome {
  Grid grid{};
  Shard shard{};
  Records records{};  // a shard that waits for others has only its own
  Progress progress{};
  std::size_t missing = 0;                 // runs that the folder still lacks
  std::string missing_tasks{};             // in a Slurm array, the --array that they belong to
  std::optional<Comparison> comparison{};  // if it lacks none, and so has its final files
  std::string json{};
  std::string failures{};  // lines about the runs that failed; empty if none did
};

// Returns null on an MPI rank other than the first. Throws InputError before any run starts,
// and std::system_error if results cannot be written.
std::unique_ptr<Outcome> run_sweep(const Request& request, const Listener& listener);

}  // namespace berth::sweep
