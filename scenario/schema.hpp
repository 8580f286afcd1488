// Every key that a scenario may have. Checks, defaults and the stored scenario all follow from it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace berth {

struct Key {
  enum class Type : std::uint8_t {
    text,
    choice,  // one of `words`
    flag,
    whole_number,
    number,
    size,     // limits in MiB
    power,    // limits in watts
    time,     // limits in milliseconds; or one of `words`
    trace,    // a path or the name of a dataset, which must exist; made an absolute path
    nodes,    // likewise, for a node list
    file,     // a path, which must exist and is made absolute; or one of `words`
    list,     // of children[0]; one item may stand alone
    map,      // of the children
    entries,  // a map from any names to children[0]
    named,    // a map whose `name` is one of the children, which holds its other keys
    either,   // children[0] if it is written as a scalar, and else children[1]
  };

  std::string_view name{};
  Type type = Type::text;
  std::string_view help{};

  bool required = false;
  std::optional<std::string> preset{};  // what stands in if it is left out; for a map, "" will do,
                                        // and a list's items are joined by bars
  double min = 0;
  double max = 0;
  std::vector<std::string_view> words{};
  std::vector<Key> children{};

  // For a map: the key that a scalar in its place is the value of; and keys of which it needs
  // exactly one.
  std::string_view shorthand{};
  std::vector<std::string_view> one_of{};

  // For a map: keys that are given all together or not at all; and, if a list of such maps may
  // stand in its place, the further keys of each item.
  std::vector<std::string_view> all_or_none{};
  std::vector<Key> if_listed{};

  // For a map whose key `kind` decides which keys it has: a map for each kind. Its own children are
  // then those of all kinds together.
  std::vector<Key> kinds{};
};

struct Registry;

// With the built-in policies, or with these.
const Key& scenario_schema();
Key scenario_schema(const Registry& policies);

// The keys under `scheduler` that are not a kind's parameters, which cannot take these names.
std::vector<std::string_view> scheduler_key_names();

}  // namespace berth
