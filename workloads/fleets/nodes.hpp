// Reading a fleet from a node list of any known format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/model/fleet.hpp"
#include "workloads/trace.hpp"

namespace berth {

struct NodeFile {
  Fleet fleet{};  // never empty; several types may have one pool name
  std::string format{};
  std::string sha256{};  // as for a trace
  std::vector<std::string> warnings{};
};

// `path` is a file, a folder or an archive. Throws InputError. Keeps to kMaxNodes and
// kMaxInputAmount; the tighter limits on a node that is not pooled are the caller's to check.
NodeFile read_nodes(const std::filesystem::path& path);

std::vector<FormatInfo> node_formats();

}  // namespace berth
