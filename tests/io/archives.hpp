// Makes archives, for the tests of readers.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace berth::testing {

using NamedFiles = std::vector<std::pair<std::string, std::string>>;

// `format` is "zip" or "pax" (tar).
std::string archived(const char* format, const NamedFiles& files);

// `filter` is "gzip", "zstd", "xz" or "bzip2".
std::string compressed(const char* filter, const std::string& content);

}  // namespace berth::testing
