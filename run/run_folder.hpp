#pragma once

#include "run/run.hpp"

namespace berth {

// The text of scenario.yaml.
std::string stored_scenario(const Run& run);

}  // namespace berth
