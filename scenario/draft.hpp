// The steps of load_scenario, for a caller that makes many scenarios from one file.
#pragma once

#include <filesystem>
#include <string>

#include "scenario/scenario.hpp"
#include "scenario/schema.hpp"

namespace berth {

// A scenario before its overrides and checks.
struct Draft {
  Setting root{};
  std::filesystem::path folder{};
  Problems problems{};
};

// `name` is as for load_scenario. Throws InputError.
Draft read_draft(const std::string& name);

// Checks and types all but `sweep:` and `plan:`. What is wrong is left out, and added to the
// draft's problems.
Scenario settle(Draft& draft, const Key& schema = scenario_schema());

// What the results of the scenario `name` are called.
std::string result_name(const std::string& name);

}  // namespace berth
