// Whether a finished run meets the targets. docs/planning.md gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "run/run.hpp"
#include "run/summary.hpp"
#include "scenario/plan/targets.hpp"

namespace berth::plan {

struct Reading {
  std::optional<double> value{};  // with the misses counted in, which can make it infinite
  bool is_met = true;
  bool wants_fewer_nodes = false;
  std::int64_t uncounted_misses = 0;  // which no target's figure shows, and so fail this one
};

// Whether it never started, or was evicted and not placed again.
bool is_miss(const RunResult& result, JobId job);

Numbers numbers_of(const Summary& summary);

// One for each target.
std::vector<Reading> readings_of(const Run& run, std::span<const Target> targets);

// The jobs whose waits and misses count against `target`.
std::vector<JobId> jobs_against(const Run& run, const Target& target);

// The jobs that the loss of nodes at `instant` evicted, and that were not placed again.
std::vector<JobId> jobs_lost_at(const RunResult& result, Time instant);

}  // namespace berth::plan
