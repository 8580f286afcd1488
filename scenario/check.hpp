#pragma once

#include "scenario/schema.hpp"
#include "scenario/setting.hpp"

namespace berth {

// Returns the settings in the schema's order, with shorthands written out, defaults filled in and
// paths made absolute. Whatever is wrong is left out, and added to `problems`.
Setting check(const Setting& root, const Key& schema, Problems& problems);

}  // namespace berth
