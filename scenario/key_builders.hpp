// Short ways to write the keys of a schema.
#pragma once

#include <utility>

#include "scenario/schema.hpp"
#include "sim/model/fleet.hpp"

namespace berth::keys {

inline constexpr auto kLatest = static_cast<double>(kMaxInputTime);
inline constexpr auto kMaxNodeCount = static_cast<double>(kMaxNodes);

inline Key choice(std::string_view name, std::string_view help, std::vector<std::string_view> words,
                  std::optional<std::string> preset = {}) {
  return {.name = name,
          .type = Key::Type::choice,
          .help = help,
          .preset = std::move(preset),
          .words = std::move(words)};
}

inline Key ranged(std::string_view name, Key::Type type, std::string_view help, double min,
                  double max, std::optional<std::string> preset = {}) {
  return {.name = name,
          .type = type,
          .help = help,
          .preset = std::move(preset),
          .min = min,
          .max = max};
}

inline Key parent(std::string_view name, Key::Type type, std::string_view help,
                  std::vector<Key> children) {
  return {.name = name, .type = type, .help = help, .children = std::move(children)};
}

inline Key required(Key key) {
  key.required = true;
  return key;
}

inline Key with_preset(Key key, std::string preset) {
  key.preset = std::move(preset);
  return key;
}

inline Key with_shorthand(Key key) {
  key.shorthand = key.children.front().name;
  return key;
}

}  // namespace berth::keys
