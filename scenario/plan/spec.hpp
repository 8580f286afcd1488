// The `plan:` section of a scenario.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scenario/plan/targets.hpp"
#include "scenario/scenario.hpp"

namespace berth::plan {

struct Pool {
  NodeType type{};
  bool is_varied = false;
  std::int64_t min = 0;
  std::int64_t max = kMaxNodes;

  double price() const { return type.price.value_or(1); }
};

struct Spec {
  Scenario scenario{};  // as it was written
  std::vector<Pool> pools{};
  std::vector<std::uint64_t> seeds{};
  bool survives_rack = false;
  double effort = 1;

  // For the report.
  std::vector<std::string> policies{};
  std::vector<double> loads{};

  Document targets{};  // as written, for read_targets()
  Document section{};  // all the rest again, with every default filled in
};

// Takes what load_scenario does. Throws an InputError that lists every problem.
Spec load_spec(const std::string& name, std::span<const std::string> overrides);

// `scenario` with the spec's section added, so that it can be planned again.
Document with_plan(const Document& scenario, const Spec& spec, std::span<const Target> targets);

}  // namespace berth::plan
