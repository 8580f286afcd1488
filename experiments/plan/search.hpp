// Looks for the cheapest fleet. A fleet that fails says nothing certain about any other, so each
// step here is a guess, and only a fleet that was found to meet the targets is ever given.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "experiments/plan/space.hpp"

namespace berth::plan {

struct Outcome {
  bool meets = false;      // every target
  bool serves = false;     // every target that more nodes could help with
  bool can_run = true;     // the scenario's other keys suit this fleet
  bool is_futile = false;  // no job was held up, so more nodes cannot help
  PoolSet short_of{};      // the pools that could have taken the jobs that were
};

class Evaluator {
 public:
  virtual Outcome evaluate(const Counts& counts) = 0;

  // These may be asked about next, the likeliest first. It changes the speed, and nothing else.
  virtual void expect(std::span<const Counts> fleets) = 0;

 protected:
  ~Evaluator() = default;
};

struct SearchPlan {
  const Space& space;
  Counts start;
  Counts ceilings;
  std::vector<PoolSet> partners;       // by pool: those whose nodes might stand in for its own
  std::size_t spare_trials = 0;        // for cheaper fleets that the steps would not come to
  std::size_t last_trials = SIZE_MAX;  // the most of them, if growing finds no fleet that serves
};

struct Found {
  std::optional<Counts> counts{};  // with one node fewer in any pool, it fails or is not allowed
  Counts nearest{};                // if there is none: the fleet that shows best why
  bool is_exhaustive = false;      // every cheaper fleet that the space allows was tried
};

Found search(const SearchPlan& plan, Evaluator& evaluator);

}  // namespace berth::plan
