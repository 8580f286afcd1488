// The keys of a scenario, for editors and shells.
#pragma once

#include <string>
#include <vector>

#include "scenario/schema.hpp"

namespace berth {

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
