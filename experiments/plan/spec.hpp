// The `plan:` section of a scenario.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "experiments/plan/space.hpp"
#include "experiments/plan/targets.hpp"
#include "scenario/scenario.hpp"

namespace berth::plan {

struct Spec {
  Scenario scenario{};  // as it was written
  std::vector<Pool> pools{};
  std::vector<std::uint64_t> seeds{};
  bool survives_rack = false;
  double effort = 1;

  // For the report.
  std::vector<std::string> policies{};
  std::vector<double> loads{};

  Setting targets{};   // as written: only a run tells which keys there are
  Setting settings{};  // all the rest again, with every default filled in
};

// Takes what load_scenario does. Throws an InputError that lists every problem.
Spec load_spec(const std::string& name, std::span<const std::string> overrides);

}  // namespace berth::plan
