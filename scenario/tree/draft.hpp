// The steps of load_scenario, for a caller that makes many scenarios from one file.
#pragma once

#include <filesystem>
#include <string>

#include "scenario/scenario.hpp"
#include "scenario/schema.hpp"
#include "scenario/tree/setting.hpp"

namespace berth {

// A scenario before its overrides and checks.
struct Draft {
  Setting root{};
  std::filesystem::path folder{};
  Problems problems{};
};

// `name` is as for load_scenario. Throws InputError.
Draft read_draft(const std::string& name);

// Checks and types all but `sweep:` and `plan:`. What is wrong is left out, and added to
// `problems`.
Scenario settle(Setting root, Problems& problems, const Key& schema = scenario_schema());

}  // namespace berth
