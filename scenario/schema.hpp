// Every key that a scenario may have, as scenario/keys/ declares them; also for editors and shells.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "policies/registry.hpp"
#include "scenario/keys/key.hpp"

namespace berth {

// With the built-in policies, or with these, which must outlive it.
const Key& scenario_schema();
Key scenario_schema(const std::shared_ptr<const Registry>& policies);

// The keys under `scheduler` that are not a kind's parameters, which cannot take these names.
std::vector<std::string_view> scheduler_key_names();

struct SettableKey {
  std::string path;  // joined by dots
  const Key& key;
};

// Those that --set can name without knowing a scenario's lists.
std::vector<SettableKey> settable_keys();

// The values of a key that has only a few.
std::vector<std::string_view> words_for(const Key& key);

// JSON Schema, draft 7. It checks each key alone: rules between keys, and the limits of values with
// a unit, are left to berth.
std::string scenario_json_schema();

}  // namespace berth
