// Every key that a scenario may have, as scenario/keys/ declares them.
#pragma once

#include <memory>

#include "policies/registry.hpp"
#include "scenario/keys/key.hpp"

namespace berth {

// With the built-in policies, or with these, which must outlive it.
const Key& scenario_schema();
Key scenario_schema(const std::shared_ptr<const Registry>& policies);

// The keys under `scheduler` that are not a kind's parameters, which cannot take these names.
std::vector<std::string_view> scheduler_key_names();

}  // namespace berth
