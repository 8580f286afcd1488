// A scenario as written: a tree of text, in which each value knows where it came from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/problems.hpp"

namespace berth {

struct Setting {
  enum class Kind : std::uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  std::string key{};   // under which it stands in a map
  std::string text{};  // of a scalar
  std::vector<Setting> children{};
  Origin origin{};

  const Setting* find(std::string_view name) const;
  Setting* find(std::string_view name);

  // Returns how many members had that name.
  std::size_t erase(std::string_view name);

  // An empty setting if there is none of that name.
  const Setting& operator[](std::string_view name) const;
  explicit operator bool() const { return kind != Kind::empty; }
};

// On one line: "{name: best-fit, gpu: 8}".
std::string as_written(const Setting& value);

}  // namespace berth
