// What is known of each run before any starts.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "experiments/sweep/fingerprint.hpp"
#include "scenario/sweep/grid.hpp"

namespace berth::sweep {

// Runs with the same `source` parse the same trace, and those with the same `workload` also change
// it alike. Each is the number of the first such run.
struct Task {
  std::size_t run = 0;
  std::size_t source = 0;
  std::size_t workload = 0;
};

struct Tasks {
  std::vector<Task> all;  // by run
  std::vector<std::string> fingerprints;
};

// Checks every run's scenario. Throws an InputError that names each mistake once.
Tasks list_tasks(const Grid& grid, Fingerprints& fingerprints, int threads);

}  // namespace berth::sweep
