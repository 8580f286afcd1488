// What one key of a scenario may hold, and short ways to say so.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/fleet.hpp"

namespace berth {

struct Key {
  enum class Type : std::uint8_t {
    text,
    choice,  // one of `words`
    flag,
    whole_number,
    number,
    size,     // in MiB
    power,    // in watts
    time,     // in milliseconds; or one of `words`
    trace,    // a path or the name of a dataset, which must exist; made an absolute path
    nodes,    // likewise, for a node list
    file,     // a path, which must exist and is made absolute; or one of `words`
    list,     // of children[0]; one item may stand alone
    map,      // of the children
    entries,  // a map from any names to children[0]
    named,    // one of the variants, by its `name`, which may also stand alone
    either,   // children[0] if it is written as a scalar, and else children[1]
  };
  using Preset = std::optional<std::string>;

  std::string_view name{};
  Type type = Type::text;
  std::string_view help{};
  Preset preset{};  // what stands in if it is left out; "" for a map, and bars join a list's items
  double min = 0;
  double max = 0;
  double scale = 1;  // of a number, in its field's units
  bool required = false;
  std::string_view preset_beside{};  // an earlier key, without which the preset does not apply
  std::vector<std::string_view> words{};
  std::vector<Key> children{};

  // The rest is for maps.
  bool has_shorthand = false;              // a scalar in its place is the value of its first key
  std::vector<std::string_view> one_of{};  // keys of which it needs exactly one
  std::vector<std::string_view> all_or_none{};  // keys that are given all together or not at all
  std::vector<Key> or_list{};                   // the list that may stand in its place, if one may

  // The maps that it may be. A plain map chooses by its first key, and its children are then those
  // of all variants together.
  std::vector<Key> variants{};

  // The child of that name, or null.
  const Key* find(std::string_view child) const;
};

namespace keys {

using Name = std::string_view;
using Help = std::string_view;
using Preset = Key::Preset;

inline constexpr auto kLatest = static_cast<double>(kMaxInputTime);
inline constexpr auto kMaxAmount = static_cast<double>(kMaxInputAmount);
inline constexpr auto kMaxNodeCount = static_cast<double>(kMaxNodes);
inline constexpr double kMaxSeed = 1e18;

Key text(Name name = "", Help help = "", Preset preset = {});
Key choice(Name name, Help help, std::vector<Name> words, Preset preset = {});
Key flag(Name name, Help help, bool preset);
Key whole(Name name, Help help, double min, double max, Preset preset = {});
Key number(Name name, Help help, double min, double max, Preset preset = {});
Key size(Name name, Help help, double min = 0, double max = kMaxAmount);
Key time(Name name, Help help, double min = 0, Preset preset = {});
Key list(Name name, Help help, Key item = text(), Preset preset = {});
Key entries(Name name, Help help, Key value = text());
Key map(Name name, Help help, Preset preset = {});

// Numbers whose fields count thousandths.
Key cores(Name name, Help help);
Key gpus(Name name, Help help, double min, double max, Preset preset = {});

Key required(Key key);
Key with_shorthand(Key key);
Key or_words(Key key, std::vector<Name> words);

// The names must outlive the list.
std::vector<Name> names_in(const auto& all) {
  std::vector<Name> names;
  names.reserve(all.size());
  for (const auto& item : all) names.push_back(item.name);
  return names;
}

}  // namespace keys
}  // namespace berth
