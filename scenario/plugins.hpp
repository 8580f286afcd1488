#pragma once

#include <memory>

#include "policies/registry.hpp"
#include "scenario/tree/setting.hpp"

namespace berth {

// The built-in policies, and those of the libraries in the checked list `plugins`. A library runs
// with the user's rights, and stays loaded.
std::shared_ptr<const Registry> load_plugins(const Setting& plugins, Problems& problems);

}  // namespace berth
