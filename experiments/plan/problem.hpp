// All that one search needs to know, with its traces loaded.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "experiments/plan/bound/bound.hpp"
#include "run/run.hpp"
#include "run/summary.hpp"
#include "scenario/plan/spec.hpp"

namespace berth::plan {

// A trace, and what follows from it and the targets.
struct Subject {
  std::shared_ptr<const Trace> trace;
  Items items;
  std::vector<Allowance> allowances;
  std::vector<JobId> arrivals;  // every job, in order of eligibility
  Upsets upsets;
};

struct Problem {
  const Spec* spec = nullptr;
  Backend backend = Backend::simd;
  Document document{};  // of the scenario, whose counts and seed each run replaces
  std::vector<Target> targets{};

  // By position in the spec's seeds: the trace as it was read or generated, and as it is run. Seeds
  // share what they do not change.
  std::vector<std::shared_ptr<const Trace>> sources{};
  std::vector<std::shared_ptr<const Subject>> subjects{};

  Bound bound{};
  Counts start{};     // a fleet that is about right if no job waits
  Counts ceilings{};  // by pool: more nodes than could be of use, or its maximum

  // Throws InputError, as for a fleet that the scenario's other keys do not suit.
  Scenario scenario(std::size_t seed, const Counts& counts) const;
};

Numbers numbers_of(const Summary& summary);

// Runs the scenario once as it is written, to learn the summary's keys. Throws InputError.
Problem pose(const Spec& spec, Backend backend);

Problem with_policy(Problem problem, const std::string& placement);

// With so many copies of each job.
Problem with_load(Problem problem, double factor);

}  // namespace berth::plan
