#pragma once

#include "scenario/keys/key.hpp"
#include "scenario/tree/setting.hpp"

namespace berth {

// Returns the settings in the order of the key's children, with shorthands written out, defaults
// filled in and paths made absolute. Whatever is wrong is left out, and added to `problems`.
Setting check(const Setting& given, const Key& key, Problems& problems);

// What `text` comes to as a number, a size, a power or a time, whichever `key` holds.
std::optional<double> measure_of(const Key& key, std::string_view text);

// Messages call an item of a list by its name, or else by its position.
std::string item_path(std::string_view list, const Setting& item, std::size_t position);

}  // namespace berth
