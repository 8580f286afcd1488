// The data of the ATC'23 paper that is built into the program.
#pragma once

#include <string>

#include "io/files/member.hpp"

namespace berth {

// `file` is one of configs/data, and `shown_as` its name in messages.
Member published_table(std::string_view file, std::string shown_as);

}  // namespace berth
