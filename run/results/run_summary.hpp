#pragma once

#include "run/run.hpp"
#include "run/summary.hpp"

namespace berth {

// The content of summary.json. It holds no path, hash or wall-clock time, so that equal results
// are equal bytes.
Summary summarize(const Run& run);

// Its keys under `period`.
void add_period(const Run& run, Summary& summary);

// The keys of the run's request rewrites alone, if it has any.
void add_rewrites(const Run& run, Summary& summary);

}  // namespace berth
