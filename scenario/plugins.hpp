#pragma once

#include <filesystem>
#include <memory>

#include "policies/registry.hpp"
#include "scenario/tree/setting.hpp"

namespace berth {

// The built-in policies, and those of the libraries in the checked list `plugins`. A library runs
// with the user's rights, and stays loaded.
std::shared_ptr<const Registry> load_plugins(const Setting& plugins, Problems& problems);

// Throws InputError unless the plugins that `root` names may be loaded without being asked for: it
// is the scenario in `file`, as a run of this user's stored it, and they have not changed since.
// Loads none of them.
void check_stored_plugins(const Setting& root, const std::filesystem::path& file);

}  // namespace berth
