#include "base/version.hpp"

std::string_view berth::version() { return BERTH_VERSION; }
