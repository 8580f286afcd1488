#pragma once

#include <string_view>

#include "policies/registry.hpp"

namespace berth::cli {

// The value of --backend. Throws InputError.
Backend backend_named(std::string_view name);

}  // namespace berth::cli
