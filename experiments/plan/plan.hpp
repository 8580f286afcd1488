// The cheapest fleet that meets a scenario's targets, with the evidence for it.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "experiments/plan/pool_use.hpp"
#include "experiments/plan/shortfall.hpp"
#include "experiments/plan/studies.hpp"
#include "run/summary.hpp"

namespace berth::plan {

// No fleet meets the targets: exit status 3. The message names the jobs and the reason.
class NoFleet : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Options {
  Backend backend = Backend::simd;
  int threads = 0;  // 0 for as many as there are cores
  bool with_studies = true;
  std::function<void(std::string_view)> show = [](std::string_view /*progress*/) {};
};

struct Plan {
  Spec spec{};
  std::vector<Target> targets{};
  Bound bound{};

  Counts counts{};
  bool is_exhaustive = false;  // no cheaper fleet meets the targets under this scheduler
  std::size_t fleets_tried = 0;

  // The whole run of the first seed. Its scenario has the `plan:` section too.
  Run replay{};
  std::vector<PoolUse> uses{};                        // by pool, in that run
  std::vector<std::vector<Reading>> readings{};       // by seed and target
  std::vector<std::optional<Shortfall>> one_fewer{};  // by pool; none if it can have no fewer
  std::vector<Case> losses{};                         // those that it survives

  std::optional<Studies> studies{};
  std::vector<std::string> warnings{};

  double cost() const { return bound.space.cost(counts); }
  double lower_bound() const;

  // The most that could be saved, as a share of the cost.
  double gap() const { return cost() > 0 ? (cost() - lower_bound()) / cost() : 0; }
};

// Throws InputError, or NoFleet.
Plan make_plan(Spec spec, const Options& options);

// The content of plan.json.
Summary summarize(const Plan& plan);

}  // namespace berth::plan
