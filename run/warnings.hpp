// What is allowed, but probably not what the user meant.
#pragma once

#include <string>
#include <vector>

#include "run/run.hpp"

namespace berth {

// From the inputs alone; and from the result.
std::vector<std::string> warnings_before(const Run& run);
std::vector<std::string> warnings_after(const Run& run);

}  // namespace berth
