#pragma once

#include <functional>

#include "experiments/sweep/dispatch.hpp"
#include "policies/registry.hpp"

namespace berth::sweep {

// Gives a run's scenario. It may throw, and is called from many threads.
using ScenarioOf = std::function<Scenario(std::size_t run)>;

// Does the runs that `exchange` hands out, until it has no more. A run that throws gets a record
// with its error. `exchange` is called by one thread at a time.
void work(const ScenarioOf& scenario_of, Fingerprints& fingerprints, Backend backend, int threads,
          const Exchange& exchange);

}  // namespace berth::sweep
