// Traces that a test writes down as text.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "tests/support/files.hpp"
#include "tests/support/input_error.hpp"
#include "workloads/trace.hpp"

namespace berth::testing {

using Files = std::map<std::string, std::string>;  // the content of each, by name

// The path of `source` is relative to the folder that holds them.
inline Trace read_files(const Files& files, TraceSource source = {}) {
  const ScratchFolder folder;
  for (const auto& [name, content] : files) folder.write(name, content);
  source.path = source.path.empty() ? folder.path() : folder.path() / source.path;
  return read_trace(source);
}

inline Trace trace_of(const std::string& text, TraceSource source = {}) {
  source.path = "t.txt";
  return read_files({{"t.txt", text}}, std::move(source));
}

}  // namespace berth::testing
