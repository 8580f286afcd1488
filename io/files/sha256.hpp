#pragma once

#include <stop_token>
#include <string>

#include "io/files/stream.hpp"

namespace berth {

// In hexadecimal, as sha256sum prints it; empty if it was stopped.
std::string sha256(ByteStream& bytes, const std::stop_token& stop = {});

}  // namespace berth
