#pragma once

#include "scenario/scenario.hpp"

namespace berth {

// Types the result of check(), and adds the problems that lie between keys. Copes with whatever
// check() had to leave out.
Scenario bind(Setting settings, const Registry& policies, Problems& problems);

}  // namespace berth
