// A scenario as written: a tree of text, in which each value knows where it came from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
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

// Puts `value` under keys joined by dots, making any maps that it takes.
void set_value(Setting& root, std::string_view keys, Setting value, Problems& problems);

// What stands under keys joined by dots, or null.
const Setting* find_value(const Setting& root, std::string_view keys);
Setting* find_value(Setting& root, std::string_view keys);

// The value of one `--set KEY=VALUE`, with KEY as its key; or nothing, and a problem.
std::optional<Setting> parse_override(const std::string& assignment,
                                      const std::filesystem::path& folder, Problems& problems);

// Whether `keys` can be names joined by dots.
bool is_key_path(std::string_view keys);

// Applies one `--set KEY=VALUE`. The value is YAML; an item of a list is picked by its `name` or
// its position from 0. Relative paths are looked for in the current folder and then in `folder`.
void apply_override(Setting& root, const std::string& assignment,
                    const std::filesystem::path& folder, Problems& problems);

}  // namespace berth
