// A sweep from its scenario to its folder.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "experiments/sweep/shard.hpp"
#include "policies/registry.hpp"

namespace berth::sweep {

struct Request {
  std::string scenario{};  // as for load_scenario
  std::vector<std::string> overrides{};
  std::filesystem::path out{};
  Backend backend = Backend::simd;
  int threads = 0;  // 0 for all cores or, over MPI, one for each rank
  bool with_report = true;
  Shard shard{};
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

struct Outcome {
  bool is_whole = false;  // the folder has its final files; a shard's may have to wait for others
  std::string text{};     // for the terminal
  std::string json{};
  std::string failures{};  // lines about the runs that failed; empty if none did
};

// Returns nothing on an MPI rank other than the first. Throws InputError before any run starts,
// and std::system_error if results cannot be written.
std::optional<Outcome> run_sweep(const Request& request, const Listener& listener);

}  // namespace berth::sweep
