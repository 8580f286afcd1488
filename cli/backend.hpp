#pragma once

#include <string_view>

#include "policies/registry.hpp"

namespace berth::cli {

// The value of --backend. Throws InputError, also for a back end that cannot work here.
Backend backend_named(std::string_view name);

}  // namespace berth::cli
