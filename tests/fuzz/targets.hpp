// What the fuzzer feeds: every parser of ours. Its name is the path of its seeds.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace berth::testing {

// Returns whether the input was accepted. Anything that it throws is a fault.
// A line `@@ NAME` begins a file of that name, so that one input can be a folder.
using FuzzTarget = std::function<bool(std::string_view input)>;

const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace berth::testing
