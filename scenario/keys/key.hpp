// What one key of a scenario may hold, and short ways to say so.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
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
  const Key* find(std::string_view child) const {
    const auto found = std::ranges::find(children, child, &Key::name);
    return found != children.end() ? &*found : nullptr;
  }
};

namespace keys {

using Name = std::string_view;
using Help = std::string_view;
using Preset = Key::Preset;

inline constexpr auto kLatest = static_cast<double>(kMaxInputTime);
inline constexpr auto kMaxAmount = static_cast<double>(kMaxInputAmount);
inline constexpr auto kMaxNodeCount = static_cast<double>(kMaxNodes);
inline constexpr double kMaxSeed = 1e18;

inline Key required(Key key) {
  key.required = true;
  return key;
}
inline Key with_shorthand(Key key) {
  key.has_shorthand = true;
  return key;
}
inline Key or_words(Key key, std::vector<Name> words) {
  key.words = std::move(words);
  return key;
}

inline Key text(Name name = "", Help help = "", Preset preset = {}) {
  return {name, Key::Type::text, help, std::move(preset)};
}
inline Key choice(Name name, Help help, std::vector<Name> words, Preset preset = {}) {
  return or_words({name, Key::Type::choice, help, std::move(preset)}, std::move(words));
}
inline Key flag(Name name, Help help, bool preset) {
  return {name, Key::Type::flag, help, preset ? "true" : "false"};
}
inline Key whole(Name name, Help help, double min, double max, Preset preset = {}) {
  return {name, Key::Type::whole_number, help, std::move(preset), min, max};
}
inline Key number(Name name, Help help, double min, double max, Preset preset = {}) {
  return {name, Key::Type::number, help, std::move(preset), min, max};
}
inline Key size(Name name, Help help, double min = 0, double max = kMaxAmount) {
  return {name, Key::Type::size, help, {}, min, max};
}
inline Key time(Name name, Help help, double min = 0, Preset preset = {}) {
  return {name, Key::Type::time, help, std::move(preset), min, kLatest};
}
inline Key list(Name name, Help help, Key item = text(), Preset preset = {}) {
  Key key{name, Key::Type::list, help, std::move(preset)};
  key.children.push_back(std::move(item));
  return key;
}
inline Key entries(Name name, Help help, Key value = text()) {
  return {.name = name, .type = Key::Type::entries, .help = help, .children = {std::move(value)}};
}
inline Key map(Name name, Help help, Preset preset = {}) {
  return {name, Key::Type::map, help, std::move(preset)};
}

// Numbers whose fields count thousandths.
inline Key cores(Name name, Help help) {
  return {name, Key::Type::number, help, {}, 0, kMaxAmount / kCore, kCore};
}
inline Key gpus(Name name, Help help, double min, double max, Preset preset = {}) {
  return {name, Key::Type::number, help, std::move(preset), min, max, kWholeGpu};
}

// The names must outlive the list.
std::vector<Name> names_in(const auto& all) {
  std::vector<Name> names;
  names.reserve(all.size());
  for (const auto& item : all) names.push_back(item.name);
  return names;
}

}  // namespace keys
}  // namespace berth
