// Settings of these topics that will not do what they seem to.
#pragma once

#include <string>
#include <vector>

#include "run/run.hpp"

namespace berth {

// Before the simulation.
std::vector<std::string> topic_warnings(const Run& run);

}  // namespace berth
