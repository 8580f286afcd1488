#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace berth {

// The value of an environment variable. One that is empty counts as unset.
inline std::optional<std::string> environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace berth
