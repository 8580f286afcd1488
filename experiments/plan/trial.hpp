// One run of one fleet, and how it fell short if it did.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "experiments/plan/problem.hpp"
#include "experiments/plan/search.hpp"

namespace berth::plan {

struct Reading {
  std::optional<double> value{};  // with the misses counted in, which can make it infinite
  bool is_met = true;
  bool wants_fewer_nodes = false;
  std::int64_t uncounted_misses = 0;  // which no target's figure shows, and so fail this one
};

struct RackLoss {
  std::uint32_t rack = 0;
  Time instant = 0;

  auto operator<=>(const RackLoss&) const = default;
};

// One of the circumstances in which a fleet must meet the targets.
struct Case {
  std::size_t seed = 0;  // position among the plan's
  std::optional<RackLoss> loss{};

  auto operator<=>(const Case&) const = default;
};

enum class Depth : std::uint8_t {
  until_failure,  // abandoned as soon as it must fail
  whole,
  with_warnings,
};

struct Trial {
  Outcome outcome{};
  std::string error{};  // if it could not be run

  Run run{};                            // empty if it was abandoned
  std::vector<Reading> readings{};      // by target; none if the run was abandoned
  std::optional<std::size_t> missed{};  // the target that tells most about the failure
  std::vector<JobId> violating_jobs{};  // its jobs or, if there is none, those not placed again
};

Trial run_trial(const Problem& problem, const Counts& counts, const Case& circumstances,
                Depth depth);

}  // namespace berth::plan
