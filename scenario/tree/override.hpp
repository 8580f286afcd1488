#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "scenario/tree/setting.hpp"

namespace berth {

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
