// Settings from and to YAML.
#pragma once

#include <optional>
#include <string>

#include "scenario/tree/setting.hpp"

namespace berth {

// Returns nothing, and adds a problem, if the text is not one YAML document of a sensible size.
// Repeated keys are kept, for the caller to report.
std::optional<Setting> parse_yaml(const std::string& text,
                                  const std::shared_ptr<const SettingSource>& source,
                                  Problems& problems);

std::string to_yaml(const Setting& root);

}  // namespace berth
