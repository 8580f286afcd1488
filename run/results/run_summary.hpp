#pragma once

#include "run/run.hpp"
#include "run/summary.hpp"

namespace berth {

// The content of summary.json. It holds no path, hash or wall-clock time, so that equal results
// are equal bytes.
Summary summarize(const Run& run);

// The keys that each role has.
void add_group_figures(const Summary::Key& root, const JobFigures& figures);

// The keys of all the run's topics; and of its request rewrites alone, if it has any.
void add_topics(const Run& run, Summary& summary);
void add_rewrites(const Run& run, Summary& summary);

}  // namespace berth
