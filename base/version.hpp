#pragma once

#include <string>
#include <string_view>

namespace berth {

std::string_view version();

// Differs between any two programs that were not built alike. In hexadecimal.
const std::string& build_id();

}  // namespace berth
